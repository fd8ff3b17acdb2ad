#pragma once

#include "render/resources/gpu.h"
#include "scene/world.h"

// Feeds shaders/shade/environment.glsl.
namespace limn {

Defines environment_defines(const Environment& environment);
void bind_environment(Gpu& gpu, const gl::Program& program, const Environment& environment, const vec3& ambient);

/// Black if there is a panorama, which the colour then tints.
inline vec3 environment_color(const Environment& environment) {
  return environment.panorama ? vec3(0) : environment.color * environment.intensity;
}

/// The scene's environment colour and its ambient lights: the radiance that is the same from every direction.
vec3 uniform_radiance(const Scene& scene, const World& world);

}  // namespace limn
