#include "render/film/glare.h"

#include "image/blur.h"

namespace limn {

void smooth_glare(FloatImage& display, const Image<float>& brightness) {
  constexpr float least_glare = 1.5F;
  constexpr float full_glare = 3;
  const FloatImage source = display;
  const auto clamped = [&](const auto& image, ivec2 pixel) {
    pixel = glm::clamp(pixel, ivec2(0), image.size - 1);
    return image.at(pixel.x, pixel.y);
  };
  const auto shown = [&](ivec2 pixel) { return largest(clamped(source, pixel)); };
  constexpr std::array<ivec2, 9> around = {
      {{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {0, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}}};
  for (ivec2 pixel(0); pixel.y < display.size.y; ++pixel.y) {
    for (pixel.x = 0; pixel.x < display.size.x; ++pixel.x) {
      float brightest = 0;
      for (const ivec2 offset : around) brightest = std::max(brightest, clamped(brightness, pixel + offset));
      if (brightest <= least_glare) continue;
      // The mean of the gradients with their angles doubled, so that the two sides of a thin line agree.
      vec2 doubled(0);
      float total = 0;
      for (const ivec2 offset : around) {
        const ivec2 at = pixel + offset;
        const vec2 gradient(shown(at + ivec2(1, 0)) - shown(at - ivec2(1, 0)),
                            shown(at + ivec2(0, 1)) - shown(at - ivec2(0, 1)));
        doubled += vec2(square(gradient.x) - square(gradient.y), 2 * gradient.x * gradient.y);
        total += glm::dot(gradient, gradient);
      }
      if (total < 0.01F) continue;
      const float angle = std::atan2(doubled.y, doubled.x) / 2;
      const vec2 across(std::cos(angle), std::sin(angle));
      const vec2 along(-across.y, across.x);
      vec4 sum(0);
      for (const vec2 offset : {along * 0.5F, along * 1.7F, across * 0.5F}) {
        for (const float side : {-1.0F, 1.0F})
          sum += sample_at(source, (vec2(pixel) + 0.5F + offset * side) / vec2(source.size));
      }
      const float coherence = glm::length(doubled) / total;  // 1 on a straight edge, and 0 on a dot
      vec4& result = display.at(pixel.x, pixel.y);
      result = glm::mix(result, sum / 6.0F, glm::smoothstep(least_glare, full_glare, brightest) * std::sqrt(coherence));
    }
  }
}

}  // namespace limn
