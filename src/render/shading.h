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
  const Frustum& frustum;
  bool extras = false;  // whether the second output is wanted
  std::vector<ShadingInput> inputs;
};

/// Makes the program that shades a batch current, for a ListShader.
const gl::Program& use_shading(Gpu& gpu, const Illumination& illumination, uint32_t batch);

/// The same for the background alone.
const gl::Program& use_background(Gpu& gpu, const Scene& scene, const Frustum& frustum, bool extras);

/// The macros for a batch's geometry, material and BRDF.
Defines surface_defines(const Batch& batch);

/// Black if there is a panorama, which the colour then tints.
inline vec3 environment_color(const Environment& environment) {
  return environment.panorama ? vec3(0) : environment.color * environment.intensity;
}

/// The scene's environment colour and its ambient lights: the radiance that is the same from every direction.
vec3 uniform_radiance(const Scene& scene, const World& world);

}  // namespace limn
