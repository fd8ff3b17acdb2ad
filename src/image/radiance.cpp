#include "image/radiance.h"

#include <cstring>

#include "base/caps.h"
#include "base/error.h"
#include "base/text.h"
#include "image/decode.h"
#include "image/exr.h"
#include "image/srgb.h"

namespace limn {
namespace {

/// Reads Radiance files into shared-exponent texels directly; stb_image would expand them to floats, slowly.
class HdrReader {
 public:
  explicit HdrReader(ByteView file) : rest_(file) {}

  RadianceImage read() {
    const ivec2 size = read_header();
    RadianceImage image{Image<uint32_t>(size)};
    Bytes planes(size_t(size.x) * 4);
    uint32_t top_exponent = 0;
    for (int y = 0; y < size.y; ++y) {
      read_row(planes, size.x);
      const uint8_t* in = planes.data();
      uint32_t* out = image.texels.row(y).data();
      for (size_t x = 0, width = size.x; x < width; ++x) {
        const uint32_t exponent = in[3 * width + x];
        out[x] = in[x] | in[width + x] << 8 | in[2 * width + x] << 16 | exponent << 24;
        top_exponent = std::max(top_exponent, exponent);
      }
    }
    // RGBE is m * 2^(e - 136) and RGB9_E5 is m * 2^(e - 24), with one more bit of mantissa.
    const int bias = std::max(113, int(top_exponent) - 31);
    image.scale = std::ldexp(1.0F, bias - 113);
    for (uint32_t& texel : image.texels.pixels) {
      const int exponent = int(texel >> 24) - bias;
      const uint32_t mantissas = (texel & 0xff) << 1 | (texel & 0xff00) << 2 | (texel & 0xff0000) << 3;
      texel = exponent < 0 ? 0 : uint32_t(exponent) << 27 | mantissas;
    }
    return image;
  }

 private:
  ByteView take(size_t count) {
    if (count > rest_.size()) bad_input("damaged HDR image: the file is cut short");
    return std::exchange(rest_, rest_.subspan(count)).first(count);
  }

  std::string_view take_line() { return trimmed(as_text(take(std::min(as_text(rest_).find('\n'), rest_.size()) + 1))); }

  ivec2 read_header() {
    for (std::string_view line = take_line(); !line.empty(); line = take_line()) {
      if (line.starts_with("FORMAT=") && !line.ends_with("rgbe")) bad_input("only RGBE is supported, not {}", line);
    }
    const std::vector<std::string_view> words = split(take_line(), " ");
    if (words.size() != 4 || words[0] != "-Y" || words[2] != "+X") bad_input("the HDR image's size is not -Y h +X w");
    const ivec2 size(parse_number<int>(words[3]).value_or(0), parse_number<int>(words[1]).value_or(0));
    if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > limits::texture_side) {
      bad_input("the image is {}x{}, and the limit is {} a side", size.x, size.y, limits::texture_side);
    }
    if (size_t(size.x) * size.y > rest_.size() * 16) bad_input("damaged HDR image: the file is cut short");
    return size;
  }

  /// Fills `planes` with the row's reds, then its greens, blues and exponents.
  void read_row(Bytes& planes, size_t width) {
    const bool has_runs =
        rest_.size() >= 4 && rest_[0] == 2 && rest_[1] == 2 && size_t(rest_[2] << 8 | rest_[3]) == width;
    if (!has_runs) {
      const ByteView pixels = take(width * 4);
      for (size_t i = 0; i < pixels.size(); ++i) planes[i % 4 * width + i / 4] = pixels[i];
      return;
    }
    take(4);
    for (size_t at = 0; at < planes.size();) {
      const uint8_t code = take(1)[0];
      const size_t count = code > 128 ? code - 128 : code;
      if (count == 0 || count > planes.size() - at) bad_input("damaged HDR image: a run passes the end of its row");
      if (code > 128) {
        std::memset(&planes[at], take(1)[0], count);
      } else {
        std::memcpy(&planes[at], take(count).data(), count);
      }
      at += count;
    }
  }

  ByteView rest_;
};

}  // namespace

RadianceImage to_radiance(const FloatImage& image) {
  float brightest = 0;
  for (const vec4& pixel : image.pixels) {
    if (std::isfinite(largest(pixel))) brightest = std::max(brightest, largest(pixel));
  }
  RadianceImage packed{Image<uint32_t>(image.size), std::max(1.0F, brightest / 65000)};
  std::ranges::transform(image.pixels, packed.texels.pixels.begin(),
                         [&](const vec4& pixel) { return pack_rgb9e5(vec3(pixel) / packed.scale); });
  return packed;
}

RadianceImage decode_radiance(ByteView file) {
  if (as_text(file).starts_with("#?")) return HdrReader(file).read();
  if (is_exr(file)) return to_radiance(decode_exr(file));
  RadianceImage image{Image<uint32_t>(image_size(file, limits::texture_side))};
  const SrgbTables& srgb = srgb_tables();
  std::ranges::transform(decode_image(file).pixels, image.texels.pixels.begin(), [&](Rgba8 pixel) {
    return pack_rgb9e5(vec3(srgb.linear[pixel.r], srgb.linear[pixel.g], srgb.linear[pixel.b]) / float(SrgbTables::one));
  });
  return image;
}

}  // namespace limn
