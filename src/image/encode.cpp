#include "image/encode.h"

#include <stb_image_write.h>
#include <turbojpeg.h>
#include <webp/encode.h>

#include <memory>

#include "base/error.h"
#include "image/srgb.h"

namespace limn {
namespace {

bool is_opaque(const ByteImage& image) {
  return std::ranges::all_of(image.pixels, [](Rgba8 pixel) { return pixel.a == 255; });
}

template <class Write>
Bytes encode_with_stb(const Write& write) {
  Bytes file;
  write(
      +[](void* user, void* data, int length) {
        auto& bytes = *static_cast<Bytes*>(user);
        bytes.insert(bytes.end(), static_cast<uint8_t*>(data), static_cast<uint8_t*>(data) + length);
      },
      &file);
  return file;
}

Bytes joined(std::string_view header, ByteView values) {
  Bytes file;
  file.reserve(header.size() + values.size());
  file.insert(file.end(), header.begin(), header.end());
  file.insert(file.end(), values.begin(), values.end());
  return file;
}

}  // namespace

ByteImage over_white(ByteImage image) {
  const SrgbTables& srgb = srgb_tables();
  for (Rgba8& pixel : image.pixels) {
    if (pixel.a == 255) continue;
    const auto mixed = [&](uint8_t value) {
      return srgb.encoded[(srgb.linear[value] * pixel.a + SrgbTables::one * (255 - pixel.a)) / 255];
    };
    pixel = pixel.a == 0 ? Rgba8(255) : Rgba8(mixed(pixel.r), mixed(pixel.g), mixed(pixel.b), 255);
  }
  return image;
}

Bytes encode_jpeg(const ByteImage& image, int quality) {
  const ByteImage flattened = is_opaque(image) ? ByteImage() : over_white(image);
  const ByteImage& opaque = flattened.pixels.empty() ? image : flattened;
  const std::unique_ptr<void, decltype(&tjDestroy)> encoder(tjInitCompress(), tjDestroy);
  uint8_t* data = nullptr;
  unsigned long size = 0;
  // Rendered edges are sharp in colour too, so good quality keeps all the chroma.
  const int status = tjCompress2(encoder.get(), bytes_of(opaque).data(), image.size.x, 0, image.size.y, TJPF_RGBX,
                                 &data, &size, quality >= 90 ? TJSAMP_444 : TJSAMP_420, quality, TJFLAG_ACCURATEDCT);
  const std::unique_ptr<uint8_t, decltype(&tjFree)> owner(data, tjFree);
  if (status != 0) fail(Status::Output, "cannot encode the JPEG image: {}", tjGetErrorStr2(encoder.get()));
  return {data, data + size};
}

Bytes encode_webp(const ByteImage& image, int quality) {
  uint8_t* data = nullptr;
  const uint8_t* pixels = bytes_of(image).data();
  const size_t size = quality == 100
                          ? WebPEncodeLosslessRGBA(pixels, image.size.x, image.size.y, image.size.x * 4, &data)
                          : WebPEncodeRGBA(pixels, image.size.x, image.size.y, image.size.x * 4, float(quality), &data);
  const std::unique_ptr<uint8_t, decltype(&WebPFree)> owner(data, WebPFree);
  if (size == 0) fail(Status::Output, "cannot encode the WebP image");
  return {data, data + size};
}

Bytes encode_tga(const ByteImage& image) {
  return encode_with_stb([&](auto sink, void* file) {
    stbi_write_tga_to_func(sink, file, image.size.x, image.size.y, 4, image.pixels.data());
  });
}

Bytes encode_bmp(const ByteImage& image) {
  // Few programs read the alpha of a BMP.
  std::vector<glm::vec<3, uint8_t>> rgb(image.pixels.size());
  std::ranges::copy(over_white(image).pixels, rgb.begin());
  return encode_with_stb(
      [&](auto sink, void* file) { stbi_write_bmp_to_func(sink, file, image.size.x, image.size.y, 3, rgb.data()); });
}

Bytes encode_hdr(const FloatImage& image) {
  std::vector<vec3> rgb(image.pixels.size());
  std::ranges::transform(image.pixels, rgb.begin(),
                         [](const vec4& pixel) { return glm::max(vec3(pixel) + 1.0F - pixel.a, 0.0F); });
  return encode_with_stb(
      [&](auto sink, void* file) { stbi_write_hdr_to_func(sink, file, image.size.x, image.size.y, 3, &rgb[0].r); });
}

Bytes encode_npy(ivec2 size, int channels, std::string_view type, ByteView values) {
  const std::string shape =
      fmt::format("({}, {}{})", size.y, size.x, channels == 1 ? "" : fmt::format(", {}", channels));
  const std::string description = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': {}, }}", type, shape);
  // Version 1.0, and a header of 118 more bytes, so that the values start at 128.
  return joined(std::string("\x93NUMPY\x01\x00\x76\x00", 10) + fmt::format("{:<117}\n", description), values);
}

Bytes encode_flo(const Image<vec2>& flow) {
  return joined("PIEH" + std::string(reinterpret_cast<const char*>(&flow.size), sizeof flow.size), bytes_of(flow));
}

}  // namespace limn
