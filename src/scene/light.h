#pragma once

#include "base/maths.h"

namespace limn {

enum class LightType { Ambient, Directional, Point, Spot };

/// In the units of KHR_lights_punctual: lux for a directional light, candela for a point or a spot.
struct Light {
  LightType type = LightType::Directional;
  vec3 color{1};
  float intensity = 1;
  dvec3 position{0};
  dvec3 direction{0, -1, 0};  // the way the light travels
  float range = 0;            // 0 for no end
  float inner_angle = 0;      // degrees from the axis
  float outer_angle = 45;
  float size = 0;  // a diameter: in degrees for a directional light, otherwise in scene units
  bool shadows = true;
};

/// The scale and offset of the cosine from a spot's axis, as KHR_lights_punctual recommends. The result is clamped and
/// squared.
inline vec2 spot_cone(const Light& light) {
  if (light.type != LightType::Spot) return {0, 1};
  const float outer = std::cos(glm::radians(light.outer_angle));
  const float scale = 1 / std::max(std::cos(glm::radians(light.inner_angle)) - outer, 1e-4F);
  return {scale, -outer * scale};
}

}  // namespace limn
