#include "image/blur.h"

namespace limn {

FloatImage halved_smoothly(const FloatImage& image) {
  FloatImage half = halved(image);
  FloatImage across(half.size);
  const auto blur = [size = half.size](const FloatImage& from, FloatImage& to, ivec2 step) {
    for (int y = 0; y < size.y; ++y) {
      for (int x = 0; x < size.x; ++x) {
        const ivec2 before = glm::max(ivec2(x, y) - step, 0);
        const ivec2 after = glm::min(ivec2(x, y) + step, size - 1);
        to.at(x, y) = from.at(x, y) * 0.5F + (from.at(before.x, before.y) + from.at(after.x, after.y)) * 0.25F;
      }
    }
  };
  blur(half, across, {1, 0});
  blur(across, half, {0, 1});
  return half;
}

vec4 sample_at(const FloatImage& image, const vec2& uv) {
  const vec2 place = glm::clamp(uv * vec2(image.size) - 0.5F, vec2(0), vec2(image.size - 1));
  const ivec2 low(place);
  const ivec2 high = glm::min(low + 1, image.size - 1);
  const auto across = [&](int y) { return glm::mix(image.at(low.x, y), image.at(high.x, y), place.x - float(low.x)); };
  return glm::mix(across(low.y), across(high.y), place.y - float(low.y));
}

}  // namespace limn
