#include "output/encoding.h"

#include "base/error.h"
#include "image/encode.h"
#include "image/exr.h"
#include "image/png_writer.h"
#include "image/srgb.h"
#include "output/labels.h"
#include "output/previews.h"

namespace limn {
namespace {

template <class Pixel>
Bytes encode_floats(const Image<Pixel>& image, Format format, std::vector<std::string> channels, int compression) {
  channels.resize(floats_in<Pixel>);
  if (format == Format::Npy) return encode_npy(image.size, int(channels.size()), "<f4", bytes_of(image));
  return encode_exr(image.size, channels, reinterpret_cast<const float*>(image.pixels.data()), compression);
}

/// `samples` gives the pixel's channels, from 0 to 65535.
template <class Pixel, class Samples>
Bytes encode_png16(const Image<Pixel>& image, bool srgb, int compression, const Samples& samples) {
  constexpr int channels = std::invoke_result_t<Samples, Pixel>::length();
  return encode_png({image.size, channels, 16, srgb}, compression, [&](int y, uint8_t* row) {
    for (const Pixel& pixel : image.row(y)) {
      const auto values = samples(pixel);
      for (int channel = 0; channel < channels; ++channel) {
        *row++ = uint8_t(values[channel] >> 8);
        *row++ = uint8_t(values[channel]);
      }
    }
  });
}

using Grey = glm::vec<1, uint32_t>;

Grey millimetres(float depth) {
  const double rounded = depth * 1000.0 + 0.5;
  if (depth != 0 && (rounded < 1 || rounded >= 65536)) {
    bad_input("a depth of {:g} does not fit a 16-bit PNG, which holds 0.001 to 65.535 in millimetres; use .exr or .npy",
              depth);
  }
  return Grey(rounded);
}

Bytes encode_id_png(const Image<uint32_t>& ids, int compression) {
  uint32_t highest = 0;
  for (const uint32_t id : ids.pixels) highest = std::max(highest, id);
  if (highest > 65535) bad_input("the id {} does not fit a 16-bit PNG; use .npy", highest);
  return encode_png16(ids, false, compression, [](uint32_t id) { return Grey(id); });
}

uvec3 short_uv(const vec2& uv) {
  if (!(std::min(uv.x, uv.y) > -1e-3F && std::max(uv.x, uv.y) < 1.001F)) {
    bad_input("the UV coordinates ({:g}, {:g}) do not fit a PNG, which holds 0 to 1; use .exr or .npy", uv.x, uv.y);
  }
  return {glm::clamp(uv, 0.0F, 1.0F) * 65535.0F + 0.5F, 0};
}

uvec4 short_color(const vec4& pixel) {
  if (pixel.a <= 0) return uvec4(0);
  return vec4(linear_to_srgb(glm::clamp(vec3(pixel) / pixel.a, 0.0F, 1.0F)), std::min(pixel.a, 1.0F)) * 65535.0F + 0.5F;
}

}  // namespace

Bytes encode_picture(const ByteImage& image, Format format, const OutputSettings& settings) {
  switch (format) {
    case Format::Jpeg: return encode_jpeg(image, settings.lossy_quality);
    case Format::Webp: return encode_webp(image, settings.lossy_quality);
    case Format::Tga: return encode_tga(image);
    case Format::Bmp: return encode_bmp(image);
    case Format::Npy: return encode_npy(image.size, 4, "|u1", bytes_of(image));
    default: return encode_png(image, settings.compression);
  }
}

Bytes encode_output(const Output& output, const Picture& picture, const Shot& shot) {
  const OutputSettings& settings = shot.scene->output;
  const Format format = output.format;
  const int compression = settings.compression;
  const bool is_png = format == Format::Png;
  const auto floats = [&](const auto& image) {
    return encode_floats(image, format, {"R", "G", "B", "A"}, compression);
  };
  const auto shown = [&] { return encode_picture(preview(output.pass, picture, shot.view), format, settings); };
  if (output.is_preview) return shown();
  switch (output.pass) {
    case Pass::Depth:
      return is_png ? encode_png16(picture.depth, false, compression, millimetres)
                    : encode_floats(picture.depth, format, {"Z"}, compression);
    case Pass::Id:
      return is_png ? encode_id_png(picture.id, compression)
                    : encode_npy(picture.id.size, 1, "<u4", bytes_of(picture.id));
    case Pass::Normal: return is_png ? shown() : floats(picture.normal);
    case Pass::CameraNormal: return is_png ? shown() : floats(camera_normals(picture, shot.view));
    case Pass::Position: return floats(picture.position);
    case Pass::Albedo: return is_png ? shown() : floats(picture.albedo);
    case Pass::Uv: return is_png ? encode_png16(picture.uv, false, compression, short_uv) : floats(picture.uv);
    case Pass::Flow: return format == Format::Flo ? encode_flo(picture.flow) : floats(picture.flow);
    case Pass::Labels: {
      const std::string text = labels_json(picture.id, shot);
      return {text.begin(), text.end()};
    }
    default: break;
  }
  if (format == Format::Exr) return floats(picture.linear);
  if (format == Format::Hdr) return encode_hdr(picture.linear);
  if (is_png && settings.bits == 16) return encode_png16(picture.display, true, compression, short_color);
  return encode_picture(picture.bytes, format, settings);
}

}  // namespace limn
