// Decoding textures is most of the time that a single picture takes. The usual kind of PNG, 8-bit RGB or RGBA, is
// therefore inflated by libdeflate and unfiltered here, several rows at once. libspng reads the other kinds.
// docs/performance.md has what that gains.
#include "image/png_reader.h"

#include <libdeflate.h>
#include <spng.h>

#include <array>
#include <cstring>
#include <memory>

#include "base/error.h"

namespace limn {
namespace {

class Spng {
 public:
  explicit Spng(ByteView file) : context_(spng_ctx_new(0), spng_ctx_free) {
    check(spng_set_png_buffer(context_.get(), file.data(), file.size()));
    check(spng_get_ihdr(context_.get(), &header_));
  }
  [[nodiscard]] const spng_ihdr& header() const { return header_; }
  [[nodiscard]] ivec2 size() const { return {header_.width, header_.height}; }
  ByteImage decode() {
    ByteImage image(size());
    check(spng_decode_image(context_.get(), image.pixels.data(), image.pixels.size() * 4, SPNG_FMT_RGBA8,
                            SPNG_DECODE_TRNS));
    return image;
  }

 private:
  static void check(int status) {
    if (status != 0) bad_input("damaged PNG image: {}", spng_strerror(status));
  }

  std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> context_;
  spng_ihdr header_{};
};

struct Chunks {
  Bytes compressed;
  bool has_color_key = false;
};

Chunks read_chunks(ByteView file) {
  Chunks chunks;
  chunks.compressed.reserve(file.size());
  constexpr size_t framing = 12;  // length, type and checksum
  for (ByteView rest = file.subspan(8); rest.size() >= framing;) {
    const size_t length = size_t(rest[0]) << 24 | rest[1] << 16 | rest[2] << 8 | rest[3];
    const std::string_view type = as_text(rest.subspan(4, 4));
    if (type == "IEND") break;
    if (length > rest.size() - framing) bad_input("damaged PNG image: the file is cut short");
    if (type == "IDAT") chunks.compressed.insert(chunks.compressed.end(), &rest[8], &rest[8 + length]);
    if (type == "tRNS") chunks.has_color_key = true;
    rest = rest.subspan(framing + length);
  }
  return chunks;
}

// The compiler's portable vectors: four pixels as bytes, and as words.
using Quad = uint8_t __attribute__((vector_size(16)));
using Words = uint32_t __attribute__((vector_size(16)));

Quad least(Quad a, Quad b) { return a < b ? a : b; }
Quad most(Quad a, Quad b) { return a < b ? b : a; }

/// The Paeth predictor without widening. Outside the range of left and up, the corner picks the far end of it; inside,
/// it picks the far end too unless it lies in the middle third. Ties are as the specification breaks them.
Quad paeth(Quad left, Quad up, Quad corner) {
  const Quad low = least(left, up);
  const Quad high = most(left, up);
  const Quad below = most(corner, low) - low;
  const Quad above = high - least(corner, high);
  return below <= above >> 1 ? high : (above <= below >> 1 ? low : corner);
}

constexpr int rows_at_once = 4;

/// Unfilters four rows along a diagonal: lane k is one pixel behind lane k - 1, whose results are the row above it.
void unfilter_rows(const std::array<const uint8_t*, rows_at_once>& in, int channels, int width, const Rgba8* above,
                   const std::array<Rgba8*, rows_at_once>& out) {
  const Words filters = {in[0][-1], in[1][-1], in[2][-1], in[3][-1]};
  const auto uses = [&](uint32_t filter) { return std::bit_cast<Quad>(filters == filter); };
  const std::array<Quad, 4> masks = {uses(1), uses(2), uses(3), uses(4)};
  const uint32_t opaque = channels == 3 ? 0xff000000 : 0;
  Quad left{};
  Quad corner{};
  const auto step = [&](int x, auto at_edge) {
    const auto inside = [&](int lane) { return !at_edge || (x >= lane && x - lane < width); };
    const auto load = [&](int lane) {
      uint32_t word = 0;
      if (inside(lane)) std::memcpy(&word, in[lane] + ptrdiff_t(x - lane) * channels, 4);
      return word;
    };
    const Words first = {inside(0) ? std::bit_cast<uint32_t>(above[x]) : 0, 0, 0, 0};
    const auto up =
        std::bit_cast<Quad>(__builtin_shufflevector(std::bit_cast<Words>(left), Words{}, 4, 0, 1, 2) | first);
    const Quad mean = (left & up) + ((left ^ up) >> 1);
    const Quad guess = (left & masks[0]) | (up & masks[1]) | (mean & masks[2]) | (paeth(left, up, corner) & masks[3]);
    left = std::bit_cast<Quad>(Words{load(0), load(1), load(2), load(3)}) + guess;
    corner = up;
    const Words pixels = std::bit_cast<Words>(left) | opaque;
#pragma GCC unroll 4
    for (int lane = 0; lane < rows_at_once; ++lane) {
      if (inside(lane)) out[lane][x - lane] = std::bit_cast<Rgba8>(pixels[lane]);
    }
  };
  int x = 0;
  for (; x < rows_at_once; ++x) step(x, std::true_type());
  for (; x < width; ++x) step(x, std::false_type());
  for (; x < width + rows_at_once; ++x) step(x, std::true_type());
}

ByteImage decode_truecolor(ByteView compressed, ivec2 size, int channels) {
  // The filtered rows are inflated into the end of the image's own memory, and the pixels catch up with them from
  // its start. Spare rows keep the two apart.
  const size_t stride = size_t(size.x) * channels + 1;
  const size_t filtered_size = stride * size.y;
  ByteImage image;
  image.size = size;
  image.pixels.resize(size_t(size.x) * (size.y + 2 * rows_at_once) + size.y + 2);
  uint8_t* filtered = &image.pixels.back().r - filtered_size;

  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (libdeflate_zlib_decompress(inflater.get(), compressed.data(), compressed.size(), filtered, filtered_size,
                                 nullptr) != LIBDEFLATE_SUCCESS) {
    return {};
  }
  const std::vector<Rgba8> black(size.x, Rgba8(0));
  std::vector<Rgba8> discarded(size.x);
  for (int y = 0; y < size.y; y += rows_at_once) {
    std::array<const uint8_t*, rows_at_once> in{};
    std::array<Rgba8*, rows_at_once> out{};
    for (int lane = 0; lane < rows_at_once; ++lane) {
      in[lane] = filtered + stride * std::min(y + lane, size.y - 1) + 1;
      out[lane] = y + lane < size.y ? &image.at(0, y + lane) : discarded.data();
      if (in[lane][-1] > 4) return {};
    }
    unfilter_rows(in, channels, size.x, y == 0 ? black.data() : &image.at(0, y - 1), out);
  }
  image.pixels.resize(size_t(size.x) * size.y);
  return image;
}

}  // namespace

bool is_png(ByteView file) { return as_text(file).starts_with("\x89PNG\r\n\x1a\n"); }

ivec2 png_size(ByteView file) { return Spng(file).size(); }

ByteImage decode_png(ByteView file) {
  Spng png(file);
  const spng_ihdr& header = png.header();
  const bool has_alpha = header.color_type == SPNG_COLOR_TYPE_TRUECOLOR_ALPHA;
  if (header.bit_depth == 8 && header.interlace_method == 0 &&
      (has_alpha || header.color_type == SPNG_COLOR_TYPE_TRUECOLOR)) {
    if (const Chunks chunks = read_chunks(file); !chunks.has_color_key) {
      ByteImage image = decode_truecolor(chunks.compressed, png.size(), has_alpha ? 4 : 3);
      if (!image.pixels.empty()) return image;  // otherwise libspng says what is wrong
    }
  }
  return png.decode();
}

}  // namespace limn
