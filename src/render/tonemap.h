#pragma once

#include "scene/scene.h"

namespace limn {

/// Khronos PBR Neutral.
inline vec3 tonemap_neutral(vec3 color) {
  constexpr float knee = 0.76F;
  constexpr float headroom = 1 - knee;
  const float least = std::min(smallest(color), 0.08F);
  color -= least - 6.25F * least * least;
  const float peak = largest(color);
  if (peak < knee) return color;
  const float compressed = 1 - headroom * headroom / (peak + headroom - knee);
  const float kept = 1 / (0.15F * (peak - compressed) + 1);
  return color * (compressed / peak * kept) + compressed * (1 - kept);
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

}  // namespace limn
