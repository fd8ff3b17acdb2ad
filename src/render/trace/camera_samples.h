#pragma once

#include "render/trace/ray_scene.h"
#include "render/trace/sampling.h"

namespace limn {

/// What all pixels share in one sample: a point of the filter, a point of the lens, and a wavelength.
struct CameraSample {
  Sample sample;
  mat3 origins{0};  // for (x, y, 1) in the picture
  mat3 directions{0};
  vec3 eye{0};
  vec3 forward{0};
  float near = 0;
  float far = 0;
  float width = 0;  // of the ray's cone where it starts
  float spread = 0;
  float index_shift = 0;  // what the wavelength adds to an index of refraction, over (index - 1) * dispersion
  vec3 spectrum{1};       // the wavelength's colour

  [[nodiscard]] Ray ray(ivec2 pixel) const {
    const vec3 at(vec2(pixel) + 0.5F, 1);
    const vec3 step = directions * at;  // one unit along the view axis
    return {eye + origins * at + step * near, glm::normalize(step)};
  }
  [[nodiscard]] bool is_too_far(const vec3& position) const { return glm::dot(position - eye, forward) > far; }
};

/// Rays start relative to `origin`, and each filters textures over `footprint` pixels.
CameraSample camera_sample(const View& view, const Sample& sample, const dvec3& origin, float footprint);

}  // namespace limn
