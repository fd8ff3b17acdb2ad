#include "image/png_writer.h"

#include <libdeflate.h>
#include <spng.h>

#include <bit>
#include <cstring>
#include <memory>

#include "base/error.h"
#include "base/hash.h"
#include "image/deflater.h"

namespace limn {
namespace {

uint8_t color_type(const PngLayout& layout) {
  if (layout.channels == 1) return SPNG_COLOR_TYPE_GRAYSCALE;
  return layout.channels == 3 ? SPNG_COLOR_TYPE_TRUECOLOR : SPNG_COLOR_TYPE_TRUECOLOR_ALPHA;
}

size_t row_bytes(const PngLayout& layout) { return size_t(layout.size.x) * layout.channels * layout.bits / 8; }

void append_word(Bytes& bytes, uint32_t word) {
  for (int shift = 24; shift >= 0; shift -= 8) bytes.push_back(uint8_t(word >> shift));
}

void append_chunk(Bytes& file, std::string_view type, ByteView data) {
  append_word(file, uint32_t(data.size()));
  const size_t start = file.size();
  file.insert(file.end(), type.begin(), type.end());
  file.insert(file.end(), data.begin(), data.end());
  append_word(file, libdeflate_crc32(0, &file[start], file.size() - start));
}

constexpr size_t chunk_framing = 12;  // length, type and checksum

/// The end of a file that starts with `content`: a hash of that, in a private chunk which editors are bound to drop.
Bytes signed_ending(ByteView content) {
  const uint64_t hash = Hash().add_bytes(content.data(), content.size()).value();
  Bytes signature;
  append_word(signature, uint32_t(hash >> 32));
  append_word(signature, uint32_t(hash));
  Bytes ending;
  append_chunk(ending, "liMN", signature);
  append_chunk(ending, "IEND", {});
  return ending;
}

/// The Up filter and ISA-L's deflate: many times faster than zlib's fastest level, at about its size.
Bytes encode_fast(const PngLayout& layout, const PngRows& rows) {
  Bytes file = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
  Bytes header;
  append_word(header, layout.size.x);
  append_word(header, layout.size.y);
  header.insert(header.end(), {uint8_t(layout.bits), color_type(layout), 0, 0, 0});
  append_chunk(file, "IHDR", header);
  if (layout.srgb) append_chunk(file, "sRGB", Bytes{0});

  const auto deflater = std::make_unique<Deflater>();
  const size_t width = row_bytes(layout);
  constexpr size_t strip_bytes = size_t{1} << 18;
  const int strip_rows = std::clamp(int(strip_bytes / width), 1, layout.size.y);
  Bytes strip((width + 1) * strip_rows);
  Bytes row(width + 1);  // the spare byte lets `rows` store whole words
  Bytes above(width + 1);
  for (int y = 0; y < layout.size.y;) {
    uint8_t* out = strip.data();
    for (const int end = std::min(y + strip_rows, layout.size.y); y < end; ++y) {
      rows(y, row.data());
      *out++ = SPNG_FILTER_UP;
      out = std::transform(row.data(), &row[width], above.data(), out, std::minus<>());
      row.swap(above);
    }
    const ByteView compressed = deflater->add({strip.data(), out}, y == layout.size.y);
    if (!compressed.empty()) append_chunk(file, "IDAT", compressed);
  }
  append_chunk(file, "IEND", {});
  return file;
}

Bytes encode_small(const PngLayout& layout, int compression, const PngRows& rows) {
  const auto check = [](int status) {
    if (status != 0 && status != SPNG_EOI) fail(Status::Output, "cannot encode the PNG: {}", spng_strerror(status));
  };
  const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> png(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
  Bytes file;
  const auto append = [](spng_ctx*, void* user, void* data, size_t size) {
    auto& bytes = *static_cast<Bytes*>(user);
    bytes.insert(bytes.end(), static_cast<uint8_t*>(data), static_cast<uint8_t*>(data) + size);
    return 0;
  };
  spng_ihdr header{uint32_t(layout.size.x), uint32_t(layout.size.y), uint8_t(layout.bits), color_type(layout), 0, 0, 0};
  check(spng_set_png_stream(png.get(), append, &file));
  check(spng_set_ihdr(png.get(), &header));
  if (layout.srgb) check(spng_set_srgb(png.get(), 0));
  check(spng_set_option(png.get(), SPNG_IMG_COMPRESSION_LEVEL, compression));
  check(spng_encode_image(png.get(), nullptr, 0, SPNG_FMT_RAW, SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE));
  Bytes row(row_bytes(layout) + 1);
  for (int y = 0; y < layout.size.y; ++y) {
    rows(y, row.data());
    check(spng_encode_row(png.get(), row.data(), row.size() - 1));
  }
  return file;
}

}  // namespace

Bytes encode_png(const PngLayout& layout, int compression, const PngRows& rows) {
  Bytes file = compression <= 1 ? encode_fast(layout, rows) : encode_small(layout, compression, rows);
  file.resize(file.size() - chunk_framing);  // IEND
  std::ranges::copy(signed_ending(file), std::back_inserter(file));
  return file;
}

bool is_our_png(ByteView file) {
  constexpr size_t ending = 2 * chunk_framing + sizeof(uint64_t);
  return file.size() > ending && std::ranges::equal(file.last(ending), signed_ending(file.first(file.size() - ending)));
}

Bytes encode_png(const ByteImage& image, int compression) {
  uint32_t common_bits = ~0U;
  for (const Rgba8 pixel : image.pixels) common_bits &= std::bit_cast<uint32_t>(pixel);
  const bool opaque = std::bit_cast<Rgba8>(common_bits).a == 255;
  return encode_png({image.size, opaque ? 3 : 4, 8, true}, compression, [&](int y, uint8_t* row) {
    const std::span<const Rgba8> pixels = image.row(y);
    if (!opaque) {
      std::memcpy(row, pixels.data(), pixels.size_bytes());
      return;
    }
    // Two pixels at a time, as six bytes of a little-endian word.
    size_t x = 0;
    for (uint64_t pair = 0; x + 2 < pixels.size(); x += 2) {
      std::memcpy(&pair, &pixels[x], sizeof pair);
      pair = (pair & 0xffffff) | (pair >> 32 << 24);
      std::memcpy(row + 3 * x, &pair, sizeof pair);
    }
    for (; x < pixels.size(); ++x) std::memcpy(row + 3 * x, &pixels[x], 4);
  });
}

}  // namespace limn
