#include "load/archive.h"

#include <minizip/unzip.h>

#include <array>

#include "base/caps.h"
#include "base/error.h"
#include "base/text.h"

namespace limn {

/// minizip, reading from memory.
class Archive::Zip {
 public:
  explicit Zip(ByteView bytes) : bytes_(as_text(bytes)) {
    zlib_filefunc64_def io{};
    io.opaque = this;
    io.zopen64_file = [](void* zip, const void*, int) { return zip; };
    io.zread_file = [](void* zip, void*, void* out, uLong size) -> uLong {
      Zip& self = *static_cast<Zip*>(zip);
      const size_t copied = self.bytes_.copy(static_cast<char*>(out), size, self.at_);
      self.at_ += copied;
      return copied;
    };
    io.ztell64_file = [](void* zip, void*) -> ZPOS64_T { return static_cast<Zip*>(zip)->at_; };
    io.zseek64_file = [](void* zip, void*, ZPOS64_T offset, int origin) -> long {
      Zip& self = *static_cast<Zip*>(zip);
      if (origin != ZLIB_FILEFUNC_SEEK_SET) offset += origin == ZLIB_FILEFUNC_SEEK_CUR ? self.at_ : self.bytes_.size();
      if (offset > self.bytes_.size()) return -1;
      self.at_ = offset;
      return 0;
    };
    io.zclose_file = io.zerror_file = [](void*, void*) { return 0; };
    handle_.reset(unzOpen2_64("", &io));
    if (!handle_) bad_input("it is not a ZIP archive, or is cut short");
  }

  [[nodiscard]] unzFile get() const { return handle_.get(); }

 private:
  std::string_view bytes_;
  size_t at_ = 0;
  std::unique_ptr<void, decltype(&unzClose)> handle_{nullptr, unzClose};
};

Archive::Archive(ByteView file) : packed_bytes_(file.size()) { add(std::make_unique<Zip>(file), ""); }
Archive::~Archive() = default;

void Archive::open_inner(Entry entry) {
  entry.name += '/';
  add(std::make_unique<Zip>(inner_files_.emplace_back(read(entry))), entry.name);
}

void Archive::add(std::unique_ptr<Zip> zip, const std::string& folder) {
  unzFile handle = zips_.emplace_back(std::move(zip))->get();
  for (int status = unzGoToFirstFile(handle); status == UNZ_OK; status = unzGoToNextFile(handle)) {
    unz_file_info64 info{};
    std::array<char, 4096> written{};
    unz64_file_pos position{};
    unzGetCurrentFileInfo64(handle, &info, written.data(), written.size() - 1, nullptr, 0, nullptr, 0);
    unzGetFilePos64(handle, &position);
    unpacked_bytes_ += double(info.uncompressed_size);  // no more than this is ever inflated
    if (unpacked_bytes_ > limits::unpacked_bytes.of(packed_bytes_)) {
      bad_input("the archive unpacks to {:.0f} MB or more, and the limit for one of {} bytes is {:.0f} MB",
                unpacked_bytes_ / 1e6, packed_bytes_, limits::unpacked_bytes.of(packed_bytes_) / 1e6);
    }
    const std::string name =
        folder + Path(replace_all(written.data(), "\\", "/")).relative_path().lexically_normal().string();
    if (name.ends_with('/')) continue;
    entries_.push_back({.name = name,
                        .key = folded(name),
                        .size = info.uncompressed_size,
                        .zip = zips_.size() - 1,
                        .position = {position.pos_in_zip_directory, position.num_of_file}});
  }
}

const Archive::Entry* Archive::find(const std::string& name) const {
  const auto exact = std::ranges::find(entries_, name, &Entry::name);
  const auto found = exact != entries_.end() ? exact : std::ranges::find(entries_, folded(name), &Entry::key);
  return found == entries_.end() ? nullptr : &*found;
}

Bytes Archive::read(const Entry& entry) const {
  unzFile handle = zips_[entry.zip]->get();
  const unz64_file_pos position{entry.position.first, entry.position.second};
  unz_file_info64 info{};
  unzGoToFilePos64(handle, &position);
  unzGetCurrentFileInfo64(handle, &info, nullptr, 0, nullptr, 0, nullptr, 0);
  if ((info.flag & 1) != 0) bad_input("\"{}\" is locked with a password; unpack the archive first", entry.name);
  if (unzOpenCurrentFile(handle) != UNZ_OK)
    bad_input("\"{}\" is damaged, or packed with a method other than Deflate; unpack the archive first", entry.name);
  Bytes bytes(entry.size);
  size_t done = 0;
  for (int got = 1; got > 0 && done < bytes.size(); done += std::max(got, 0))
    got = unzReadCurrentFile(handle, &bytes[done], unsigned(std::min<size_t>(bytes.size() - done, 1 << 30)));
  if (unzCloseCurrentFile(handle) != UNZ_OK || done < bytes.size())
    bad_input("\"{}\" is damaged in the archive", entry.name);
  return bytes;
}

}  // namespace limn
