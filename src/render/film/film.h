#pragma once

#include "render/film/tonemap.h"

namespace limn {

/// The light in a pixel or a sample, with what is tone mapped kept apart from what comes out as written.
struct FilmSample {
  vec3 lit{0};  // radiance, times `lit_coverage`
  float lit_coverage = 0;
  vec3 unlit{0};
  vec3 transmittance{0};  // how much of the background shows, in each colour

  static constexpr FilmSample empty() { return {.transmittance = vec3(1)}; }

  void add(const FilmSample& other, float weight) {
    lit += other.lit * weight;
    lit_coverage += other.lit_coverage * weight;
    unlit += other.unlit * weight;
    transmittance += other.transmittance * weight;
  }

  /// Adds the light of a surface, of which the share `visible` reaches the camera.
  void add_surface(const vec3& color, float alpha, const vec3& visible, bool is_lit) {
    (is_lit ? lit : unlit) += visible * color * alpha;
    if (is_lit) lit_coverage += largest(visible) * alpha;
  }
};

/// Turns light into pixels.
struct Film {
  explicit Film(const Scene& scene)
      : curve(scene.output.tonemap),
        exposure(std::exp2(scene.output.exposure)),
        background(scene.background.color),
        opaque(scene.background.kind == BackgroundKind::Color) {}

  ToneMap curve;
  float exposure;
  vec3 background;
  bool opaque;

  [[nodiscard]] FilmSample tone_mapped(const FilmSample& sample) const {
    const float coverage = std::min(sample.lit_coverage, 1.0F);
    if (coverage <= 0) return {.unlit = sample.unlit, .transmittance = sample.transmittance};
    return {.unlit = sample.unlit + tonemap(curve, sample.lit * (exposure / coverage)) * coverage,
            .transmittance = sample.transmittance};
  }

  /// Premultiplied. Light that has not been tone mapped stays linear.
  [[nodiscard]] vec4 pixel(const FilmSample& sample) const {
    const vec3 color = sample.unlit + sample.lit * exposure;
    if (opaque) return {color + sample.transmittance * background, 1};
    // One alpha cannot tint what is behind. This is the colour that comes out right over white.
    const float clear = smallest(sample.transmittance);
    const float alpha = std::max(1 - clear, largest(sample.unlit + sample.transmittance - clear));
    return {color + sample.transmittance - clear, std::clamp(alpha, 0.0F, 1.0F)};
  }
};

}  // namespace limn
