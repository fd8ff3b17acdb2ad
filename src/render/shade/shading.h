#pragma once

#include "render/raster/frame.h"
#include "render/shade/lights.h"
#include "render/shade/list_shader.h"

namespace limn {

/// More macros and uniforms for the shading program, from an effect that is not always there.
struct ShadingInput {
  Defines defines;
  std::function<void(const gl::Program&)> bind;
};

/// All that lights the fragments of one list.
struct Illumination {
  const Frame& frame;
  const DrawList& list;
  const Lights& lights;
  const Frustum& frustum;
  bool extras = false;  // whether the second output is wanted
  std::vector<ShadingInput> inputs;
};

/// Makes the program that shades a batch current, for a ListShader.
const gl::Program& use_shading(Gpu& gpu, const Illumination& illumination, uint32_t batch);

/// The macros for a batch's geometry, material and BRDF.
Defines surface_defines(const Gpu& gpu, const Batch& batch);

}  // namespace limn
