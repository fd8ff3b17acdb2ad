#include "image/derived.h"

namespace limn {
namespace {

/// The texel under one of an image of another size; white if there is none.
Rgba8 under(const ByteImage& image, int x, int y, ivec2 size) {
  return image.pixels.empty() ? Rgba8(255) : image.at(x * image.size.x / size.x, y * image.size.y / size.y);
}

/// Normals point out of the surface, so they are bluish and lean to no side on average.
bool holds_normals(const ByteImage& image) {
  dvec3 sum(0);
  for (const Rgba8 texel : image.pixels) sum += dvec3(texel);
  const dvec3 mean = sum / double(image.pixels.size());
  return mean.b > 160 && mean.b > std::min(mean.r, mean.g) + 40;
}

}  // namespace

ByteImage with_opacity(ByteImage color, const ByteImage& opacity) {
  const bool in_alpha = std::ranges::any_of(opacity.pixels, [](Rgba8 texel) { return texel.a < 255; });
  if (color.pixels.empty()) color = ByteImage(opacity.size, Rgba8(255));
  for (int y = 0; y < color.size.y; ++y) {
    for (int x = 0; x < color.size.x; ++x) color.at(x, y).a = under(opacity, x, y, color.size)[in_alpha ? 3 : 1];
  }
  return color;
}

ByteImage metallic_roughness_image(const ByteImage& roughness, bool is_glossiness, const ByteImage& metallic) {
  ByteImage image(roughness.pixels.empty() ? metallic.size : roughness.size);
  const int flip = is_glossiness && !roughness.pixels.empty() ? 255 : 0;
  for (int y = 0; y < image.size.y; ++y) {
    for (int x = 0; x < image.size.x; ++x)
      image.at(x, y) =
          Rgba8(255, under(roughness, x, y, image.size).g ^ flip, under(metallic, x, y, image.size).b, 255);
  }
  return image;
}

ByteImage as_normal_map(ByteImage image) {
  if (holds_normals(image)) return image;
  const ivec2 size = image.size;
  const auto height = [&](int x, int y) { return float(image.at((x + size.x) % size.x, (y + size.y) % size.y).g); };
  const vec2 steepness = vec2(size) / (100.0F * 2 * 255);
  ByteImage normals(size);
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) {
      const vec2 lean = vec2(height(x - 1, y) - height(x + 1, y), height(x, y + 1) - height(x, y - 1)) * steepness;
      normals.at(x, y) = Rgba8(glm::normalize(vec3(lean, 1)) * 127.5F + 128.0F, 255);
    }
  }
  return normals;
}

}  // namespace limn
