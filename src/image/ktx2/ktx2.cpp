#include "image/ktx2/ktx2.h"

#include <zstd.h>

#include "image/ktx2/etc1s.h"
#include "image/ktx2/uastc.h"

namespace limn {
namespace {

using namespace ktx2;

enum class Supercompression : uint32_t { None, BasisLz, Zstandard };

struct Header {
  std::array<char, 12> identifier;
  uint32_t vulkan_format;
  uint32_t type_size;
  uint32_t width;
  uint32_t height;
  uint32_t depth;
  uint32_t layers;
  uint32_t faces;
  uint32_t levels;
  Supercompression supercompression;
  uint32_t descriptor_offset;
  uint32_t descriptor_length;
  uint32_t key_values_offset;
  uint32_t key_values_length;
  uint64_t global_data_offset;
  uint64_t global_data_length;
};
static_assert(sizeof(Header) == 80);

struct LevelIndex {
  uint64_t offset;
  uint64_t length;
  uint64_t uncompressed_length;
};

Header read_header(ByteView file) {
  auto header = record_at<Header>(file, 0);
  if (header.depth > 0 || header.layers > 1 || header.faces != 1 || header.height == 0)
    bad_input("the KTX2 image is a cube, an array, a volume or a row, and a texture must be one flat picture");
  if (header.width == 0 || std::max(header.width, header.height) > INT32_MAX) damaged("it has no size");
  header.levels = std::max(header.levels, 1U);
  if (header.levels > uint32_t(std::bit_width(std::max(header.width, header.height))))
    damaged("it has too many levels");

  constexpr uint8_t etc1s_model = 163;
  constexpr uint8_t uastc_model = 166;
  const auto model = record_at<uint8_t>(file, uint64_t{header.descriptor_offset} + 12);
  const Supercompression scheme = header.supercompression;
  const bool is_etc1s = model == etc1s_model && scheme == Supercompression::BasisLz;
  const bool is_uastc =
      model == uastc_model && (scheme == Supercompression::None || scheme == Supercompression::Zstandard);
  if (!is_etc1s && !is_uastc) {
    bad_input(
        "the KTX2 image is neither ETC1S nor UASTC, which glTF allows: its colour model is {}, its format {} and "
        "its supercompression {}",
        model, header.vulkan_format, uint32_t(scheme));
  }
  return header;
}

}  // namespace

bool is_ktx2(ByteView file) { return as_text(file).starts_with("\xabKTX 20"); }

ivec2 ktx2_size(ByteView file) {
  const Header header = read_header(file);
  return {header.width, header.height};
}

int ktx2_levels(ByteView file) { return int(read_header(file).levels); }

ByteImage decode_ktx2(ByteView file, int level) {
  const Header header = read_header(file);
  const ivec2 size = glm::max(ivec2(header.width, header.height) >> level, 1);
  const auto index = record_at<LevelIndex>(file, sizeof header + level * sizeof(LevelIndex));
  const ByteView data = slice(file, index.offset, index.length);
  if (header.supercompression == Supercompression::BasisLz) {
    const ByteView global_data = slice(file, header.global_data_offset, header.global_data_length);
    return decode_etc1s({.global_data = global_data, .levels = header.levels, .level = size_t(level), .slices = data},
                        size);
  }
  if (header.supercompression == Supercompression::None) return decode_uastc(data, size);
  Bytes blocks(uastc_bytes(size));
  const size_t length = ZSTD_decompress(blocks.data(), blocks.size(), data.data(), data.size());
  if (ZSTD_isError(length) != 0) damaged(ZSTD_getErrorName(length));
  return decode_uastc(ByteView(blocks).first(length), size);
}

}  // namespace limn
