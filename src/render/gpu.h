#pragma once

#include "render/mesh_pool.h"
#include "render/programs.h"
#include "render/textures.h"

namespace limn {

/// What all passes share on the device.
struct Gpu {
  explicit Gpu(Textures& images);

  Textures& textures;
  Programs programs;
  MeshPool meshes;
  gl::Table brdf_table{GL_RGBA32UI};
  bool is_brief = false;  // so little is to be drawn that compiling takes longer than shading
  // For custom shaders.
  float time = 0;
  vec2 resolution{0};
};

/// The state that every pass may assume: no tests, and all writes on.
void reset_raster_state();

}  // namespace limn
