#include "render/film/bloom.h"

#include "image/blur.h"

namespace limn {

FloatImage make_glow(const FloatImage& linear, const Bloom& bloom) {
  FloatImage bright(linear.size);
  std::ranges::transform(linear.pixels, bright.pixels.begin(), [&](const vec4& pixel) {
    const float peak = largest(pixel);
    return peak > bloom.threshold ? vec4(vec3(pixel) * ((peak - bloom.threshold) / peak), 0) : vec4(0);
  });
  const float widest = std::max(std::log2(bloom.radius * float(linear.size.y)), 1.0F);
  std::vector<FloatImage> levels = {halved_smoothly(bright)};
  while (float(levels.size()) < widest) levels.push_back(halved_smoothly(levels.back()));
  // The four widest count, so that the glow looks the same at any size of picture.
  const auto weight = [&](size_t level) {
    return std::clamp(std::min(widest - float(level), float(level) + 5 - widest), 0.0F, 1.0F);
  };
  float total = 0;
  for (size_t level = 0; level < levels.size(); ++level) total += weight(level);
  FloatImage glow({1, 1}, vec4(0));
  for (size_t level = levels.size(); level-- > 0;) {
    FloatImage& finer = levels[level];
    for (int y = 0; y < finer.size.y; ++y) {
      for (int x = 0; x < finer.size.x; ++x) {
        finer.at(x, y) = finer.at(x, y) * (weight(level) / total * bloom.strength) +
                         sample_at(glow, (vec2(x, y) + 0.5F) / vec2(finer.size));
      }
    }
    glow = std::move(finer);
  }
  return glow;
}

void add_glow(const FloatImage& glow, Canvas& canvas) {
  for (int y = 0; y < canvas.rect.size().y; ++y) {
    for (int x = 0; x < canvas.rect.size().x; ++x) {
      const vec3 light = sample_at(glow, (vec2(canvas.rect.low + ivec2(x, y)) + 0.5F) / vec2(canvas.picture_size));
      if (!canvas.linear.pixels.empty()) canvas.linear.at(x, y) += vec4(light, 0);
      if (canvas.display.pixels.empty()) continue;
      const vec3 screen = light / (light + 1.0F);
      vec4& pixel = canvas.display.at(x, y);
      pixel += vec4(screen, largest(screen)) * (1.0F - glm::min(pixel, 1.0F));
    }
  }
}

}  // namespace limn
