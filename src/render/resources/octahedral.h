#pragma once

#include "base/maths.h"

// A direction as two signed 16-bit numbers, as fromOctahedral in shaders/resources/vertex.glsl reads it.
namespace limn {

inline uint32_t to_octahedral(const vec3& direction) {
  const float sum = std::abs(direction.x) + std::abs(direction.y) + std::abs(direction.z);
  vec2 place = sum > 0 && std::isfinite(sum) ? vec2(direction) / sum : vec2(0);
  if (direction.z < 0)
    place = {std::copysign(1 - std::abs(place.y), place.x), std::copysign(1 - std::abs(place.x), place.y)};
  const glm::uvec2 words = glm::uvec2(ivec2(place * 32767.0F + 32768.5F) - 32768) & 0xffffU;
  return words.x | words.y << 16;
}

inline vec3 from_octahedral(uint32_t word) {
  const vec2 place = vec2(int16_t(word), int16_t(word >> 16)) * (1.0F / 32767);
  const float z = 1 - std::abs(place.x) - std::abs(place.y);
  const float fold = std::max(-z, 0.0F);
  return glm::normalize(vec3(place.x - std::copysign(fold, place.x), place.y - std::copysign(fold, place.y), z));
}

}  // namespace limn
