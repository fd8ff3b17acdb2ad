#include "render/film/canvas.h"

#include "base/stopwatch.h"
#include "image/srgb.h"

namespace limn {
namespace {

/// From 0 to 1, by the 8 by 8 Bayer matrix.
float bayer(ivec2 pixel) {
  int rank = 0;
  for (int bit = 0; bit < 3; ++bit) rank = rank << 2 | ((pixel.x ^ pixel.y) >> bit & 1) << 1 | (pixel.y >> bit & 1);
  return (float(rank) + 0.5F) / 64;
}

vec4 dithered(const vec4& pixel, ivec2 place, int levels) {
  if (pixel.a <= 0) return pixel;
  const auto steps = float(levels - 1);
  const vec3 encoded = linear_to_srgb(glm::clamp(vec3(pixel) / pixel.a, 0.0F, 1.0F));
  return vec4(srgb_to_linear(glm::floor(encoded * steps + bayer(place)) / steps), 1) * pixel.a;
}

}  // namespace

void deliver(const Canvas& canvas, const Rect& rect, int dither_levels, Picture& picture) {
  const Stopwatch stopwatch("resolve");
  const SrgbTables& srgb = srgb_tables();
  for (int y = rect.low.y; y < rect.high.y; ++y) {
    for (int x = rect.low.x; x < rect.high.x; ++x) {
      const ivec2 from = ivec2(x, y) - canvas.rect.low;
      if (!picture.linear.pixels.empty()) picture.linear.at(x, y) = canvas.linear.at(from.x, from.y);
      if (canvas.display.pixels.empty()) continue;
      vec4 pixel = canvas.display.at(from.x, from.y);
      if (dither_levels > 0) pixel = dithered(pixel, {x, y}, dither_levels);
      if (!picture.display.pixels.empty()) picture.display.at(x, y) = pixel;
      if (!picture.bytes.pixels.empty()) picture.bytes.at(x, y) = to_rgba8(pixel, srgb);
    }
  }
}

}  // namespace limn
