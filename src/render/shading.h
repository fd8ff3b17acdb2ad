#pragma once

#include "render/lights.h"
#include "render/list_shader.h"

namespace limn {

/// More macros and uniforms for the shading program, from an effect that is not always there.
struct ShadingInput {
  Defines defines;
  std::function<void(const gl::Program&)> bind;
};

/// All that lights the fragments of one list.
struct Illumination {
  const DrawList& list;
  const Lights& lights;
  const Frustum* frustum;  // null for surfels
  float footprint = 1;
  bool extras = false;  // whether the second output is wanted
  std::vector<ShadingInput> inputs;
};

/// Makes the program that shades a batch current, for a ListShader.
const gl::Program& use_shading(Gpu& gpu, const Illumination& illumination, uint32_t batch);

/// The scene's environment colour and its ambient lights: the radiance that is the same from every direction.
vec3 uniform_radiance(const Scene& scene, const World& world);

}  // namespace limn
