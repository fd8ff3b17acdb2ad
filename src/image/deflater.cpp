#include "image/deflater.h"

#include "base/error.h"

namespace limn {

Deflater::Deflater() : workspace_(ISAL_DEF_LVL1_DEFAULT), output_(size_t{1} << 16) {
  isal_deflate_init(&stream_);
  stream_.gzip_flag = IGZIP_ZLIB;
  stream_.level = 1;
  stream_.level_buf = workspace_.data();
  stream_.level_buf_size = uint32_t(workspace_.size());
}

ByteView Deflater::add(ByteView input, bool is_last) {
  ready_ = 0;
  // When ISA-L 2.30's main loop starts a stream, it hashes the address of `stream_` in place of the third byte, so the
  // matches that it finds depend on the heap. Flushing a short start leaves those bytes to its other, sound, loop.
  constexpr size_t short_start = 16;
  if (stream_.total_in == 0 && input.size() > short_start) {
    stream_.flush = SYNC_FLUSH;
    deflate(input.first(short_start), false);
    stream_.flush = NO_FLUSH;
    input = input.subspan(short_start);
  }
  deflate(input, is_last);
  return {output_.data(), ready_};
}

void Deflater::deflate(ByteView input, bool is_last) {
  stream_.next_in = const_cast<uint8_t*>(input.data());  // it only reads
  stream_.avail_in = uint32_t(input.size());
  stream_.end_of_stream = is_last ? 1 : 0;
  do {
    if (ready_ == output_.size()) output_.resize(2 * ready_);
    stream_.next_out = &output_[ready_];
    stream_.avail_out = uint32_t(output_.size() - ready_);
    if (isal_deflate(&stream_) != COMP_OK) fail(Status::Output, "cannot compress the PNG image");
    ready_ = output_.size() - stream_.avail_out;
  } while (stream_.avail_out == 0);
}

}  // namespace limn
