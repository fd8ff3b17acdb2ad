#include "image/decode.h"

#include <stb_image.h>
#include <turbojpeg.h>
#include <webp/decode.h>

#include <cstring>
#include <memory>

#include "base/error.h"
#include "image/ktx2/ktx2.h"
#include "image/png_reader.h"

namespace limn {
namespace {

bool is_jpeg(ByteView file) { return as_text(file).starts_with("\xff\xd8\xff"); }
bool is_webp(ByteView file) { return file.size() > 12 && as_text(file).substr(8, 4) == "WEBP"; }

ByteImage decode_jpeg(ByteView file) {
  const std::unique_ptr<void, decltype(&tjDestroy)> decoder(tjInitDecompress(), tjDestroy);
  ivec2 size{0};
  int subsampling = 0;
  int space = 0;
  const auto check = [&](int status) {
    // Warnings are about stray bytes, which cameras write, except for the one about a file that was cut short.
    const std::string_view message = tjGetErrorStr2(decoder.get());
    if (status != 0 && (tjGetErrorCode(decoder.get()) == TJERR_FATAL || message.starts_with("Premature end"))) {
      bad_input("damaged JPEG image: {}", message);
    }
  };
  check(tjDecompressHeader3(decoder.get(), file.data(), file.size(), &size.x, &size.y, &subsampling, &space));
  if (size.x <= 0 || size.y <= 0) bad_input("damaged JPEG image: it has no size");
  const bool inks = space == TJCS_CMYK || space == TJCS_YCCK;
  ByteImage image(size);
  check(tjDecompress2(decoder.get(), file.data(), file.size(), &image.pixels[0].r, size.x, 0, size.y,
                      inks ? TJPF_CMYK : TJPF_RGBA, TJFLAG_LIMITSCANS));
  if (inks) {  // stored inverted, so that multiplying by black gives RGB
    for (Rgba8& pixel : image.pixels) pixel = Rgba8(uvec3(pixel) * unsigned(pixel.a) / 255U, 255);
  }
  return image;
}

ByteImage decode_webp(ByteView file, bool halves) {
  WebPDecoderConfig config;
  if (WebPInitDecoderConfig(&config) == 0 || WebPGetFeatures(file.data(), file.size(), &config.input) != VP8_STATUS_OK)
    bad_input("damaged WebP image");
  ByteImage image(glm::max(ivec2(config.input.width, config.input.height) / (halves ? 2 : 1), 1));
  config.options.use_scaling = halves ? 1 : 0;
  config.options.scaled_width = image.size.x;
  config.options.scaled_height = image.size.y;
  config.output.colorspace = MODE_RGBA;
  config.output.is_external_memory = 1;
  config.output.u.RGBA = {.rgba = &image.pixels[0].r, .stride = image.size.x * 4, .size = image.pixels.size() * 4};
  if (WebPDecode(file.data(), file.size(), &config) != VP8_STATUS_OK) bad_input("damaged WebP image");
  return image;
}

ByteImage decode_with_stb(ByteView file) {
  ivec2 size{0};
  const std::unique_ptr<uint8_t, decltype(&stbi_image_free)> pixels(
      stbi_load_from_memory(file.data(), int(file.size()), &size.x, &size.y, nullptr, 4), stbi_image_free);
  if (!pixels) bad_input("damaged image");
  ByteImage image(size);
  std::memcpy(image.pixels.data(), pixels.get(), image.pixels.size() * 4);
  return image;
}

}  // namespace

ivec2 image_size(ByteView file, int largest_side) {
  ivec2 size{0};
  if (is_png(file)) {
    size = png_size(file);
  } else if (is_ktx2(file)) {
    size = ktx2_size(file);
  } else if (is_webp(file)) {
    WebPGetInfo(file.data(), file.size(), &size.x, &size.y);
  } else if (stbi_info_from_memory(file.data(), int(file.size()), &size.x, &size.y, nullptr) == 0) {
    size = ivec2(0);
  }
  if (size.x <= 0 || size.y == 0)
    bad_input("not a PNG, JPEG, WebP, KTX2, TGA, BMP or GIF image, or its header is damaged");
  size.y = int(std::min<int64_t>(std::abs(int64_t(size.y)), INT32_MAX));  // negative in a top-down BMP
  if (std::max(size.x, size.y) > largest_side) {
    bad_input("the image is {}x{}, and the limit is {} a side", size.x, size.y, largest_side);
  }
  // Deflate packs at most 1032 bytes into one, and a byte holds at most 8 pixels. WebP and KTX2 have no such bound.
  constexpr size_t most_pixels_a_byte = size_t{1032} * 8;
  if (!is_webp(file) && !is_ktx2(file) && size_t(size.x) * size.y > file.size() * most_pixels_a_byte) {
    bad_input("damaged image: {} bytes cannot hold {}x{} pixels", file.size(), size.x, size.y);
  }
  return size;
}

ByteImage decode_image(ByteView file) {
  if (is_png(file)) return decode_png(file);
  if (is_jpeg(file)) return decode_jpeg(file);
  if (is_ktx2(file)) return decode_ktx2(file, 0);
  return is_webp(file) ? decode_webp(file, false) : decode_with_stb(file);
}

bool can_decode_halved(ByteView file) { return is_webp(file); }

ByteImage decode_halved(ByteView file) { return decode_webp(file, true); }

}  // namespace limn
