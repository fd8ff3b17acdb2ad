#pragma once

#include <array>
#include <cstring>

#include "base/error.h"
#include "base/files.h"
#include "image/image.h"

// What ETC1S and UASTC share.
namespace limn::ktx2 {

[[noreturn]] inline void damaged(std::string_view cause) { bad_input("damaged KTX2 image: {}", cause); }

inline ByteView slice(ByteView bytes, uint64_t offset, uint64_t length) {
  if (offset > bytes.size() || length > bytes.size() - offset) damaged("its data is cut short");
  return bytes.subspan(offset, length);
}

template <class Record>
Record record_at(ByteView bytes, uint64_t offset) {
  Record record{};
  std::memcpy(&record, slice(bytes, offset, sizeof record).data(), sizeof record);
  return record;
}

/// Reads each byte from its lowest bit.
class Bits {
 public:
  explicit Bits(ByteView bytes) : bytes_(bytes) {}

  /// At most 32. Those past the end are zero.
  uint32_t peek(int count) {
    for (; held_ < count; held_ += 8, ++next_) buffer_ |= uint64_t(next_ < bytes_.size() ? bytes_[next_] : 0) << held_;
    return uint32_t(buffer_ & ((uint64_t{1} << count) - 1));
  }

  uint32_t take(int count) {
    const uint32_t value = peek(count);
    buffer_ >>= count;
    held_ -= count;
    if (next_ * 8 - held_ > bytes_.size() * 8) damaged("its data is cut short");
    return value;
  }

 private:
  ByteView bytes_;
  size_t next_ = 0;
  uint64_t buffer_ = 0;
  int held_ = 0;
};

/// Four rows of four texels.
using Block = std::array<Rgba8, 16>;

inline ivec2 size_in_blocks(ivec2 size) { return (size + 3) / 4; }

/// Calls `visit` with each texel of the image that the block at `place` covers, and that texel's number in the block.
template <class Visit>
void each_texel(ByteImage& image, ivec2 place, const Visit& visit) {
  const ivec2 extent = glm::min(image.size - place * 4, 4);
  for (int y = 0; y < extent.y; ++y) {
    Rgba8* row = &image.at(place.x * 4, place.y * 4 + y);
    for (int x = 0; x < extent.x; ++x) visit(row[x], y * 4 + x);
  }
}

}  // namespace limn::ktx2
