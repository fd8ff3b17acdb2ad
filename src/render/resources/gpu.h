#pragma once

#include "render/resources/mesh_pool.h"
#include "render/resources/programs.h"
#include "render/resources/textures.h"

namespace limn {

/// What all passes share on the device.
struct Gpu {
  Gpu(Textures& images, const DeviceProfile& device);

  const DeviceProfile profile;
  Textures& textures;
  Programs programs;
  MeshPool meshes;
  gl::BufferTexture brdf_table{GL_RGBA32UI};
};

/// The state that every pass may assume: no tests, and all writes on.
void reset_raster_state();

}  // namespace limn
