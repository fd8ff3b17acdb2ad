#include "render/gpu.h"

#include "render/brdf_table.h"

namespace limn {

void reset_raster_state() {
  for (const GLenum capability : {GL_CULL_FACE, GL_DEPTH_TEST, GL_STENCIL_TEST}) glDisable(capability);
  glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
  glDepthMask(GL_TRUE);
  glStencilMask(0xff);
}

Gpu::Gpu(Textures& images) : textures(images), brdf_table(GL_RGBA16F, {2 * brdf_table_side, brdf_table_side}) {
  static constexpr std::array<float, size_t{8}* brdf_table_side* brdf_table_side> entries = {
#include "brdf_table.inc"
  };
  brdf_table.upload(entries.data());
  // Depth runs from 1 at the near plane to 0, where floats are densest.
  glClipControlEXT(GL_LOWER_LEFT_EXT, GL_ZERO_TO_ONE_EXT);
  glClearDepthf(0);
  glDepthFunc(GL_GEQUAL);
  glDisable(GL_DITHER);
  glEnable(GL_SCISSOR_TEST);
  reset_raster_state();
}

}  // namespace limn
