#pragma once

#include "scene/scene.h"

namespace limn {

/// Khronos PBR Neutral, with its constants: the toe ends at twice 0.04, and 0.15 is the desaturation.
inline vec3 tonemap_neutral(vec3 color) {
  constexpr float knee = 0.76F;
  constexpr float headroom = 1 - knee;
  const float least = std::min(smallest(color), 0.08F);
  color -= least - 6.25F * least * least;
  const float peak = largest(color);
  const float bright = peak > knee ? peak : knee;  // at the knee, what follows changes nothing
  const float compressed = 1 - headroom * headroom / (bright + headroom - knee);
  const float excess = 0.15F * (bright - compressed);
  return (color + bright * excess) * (compressed / (bright * (excess + 1)));
}

vec3 tonemap_agx(const vec3& color);
vec3 tonemap_aces(const vec3& color);

/// From exposed radiance to linear display values from 0 to 1.
inline vec3 tonemap(ToneMap kind, const vec3& radiance) {
  const vec3 color = glm::max(radiance, 0.0F);
  switch (kind) {
    case ToneMap::Neutral: return tonemap_neutral(color);
    case ToneMap::Agx: return tonemap_agx(color);
    case ToneMap::Aces: return tonemap_aces(color);
    default: return glm::min(color, 1.0F);
  }
}

/// The same for many at once, which the compiler can vectorise.
void tonemap(ToneMap kind, float exposure, std::span<const vec4> radiances, vec4* colors);

}  // namespace limn
