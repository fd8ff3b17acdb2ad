#include "render/resources/gpu.h"

#include <glm/gtc/type_ptr.hpp>

#include "render/resources/brdf_table.h"

namespace limn {
namespace {

/// As shaders/shade/brdf.glsl reads it.
std::vector<uvec4> packed_brdf_table() {
  constexpr int width = 2 * brdf_table_side;
  constexpr size_t floats = size_t{4} * width * brdf_table_side;
  static constexpr std::array<float, floats> entries = {
#include "brdf_table.inc"
  };
  std::vector<uvec4> texels(size_t{width} * brdf_table_rows);
  for (size_t i = 0; i < texels.size(); ++i) {
    const size_t row = i / width;
    const float place = float(row) * (brdf_table_side - 1) / (brdf_table_rows - 1);
    const int below = std::min(int(place), brdf_table_side - 2);
    const auto entry = [&](size_t y) { return glm::make_vec4(&entries[4 * (y * width + i % width)]); };
    const vec4 value = glm::mix(entry(below), entry(below + 1), place - float(below));
    texels[i] = uvec4(glm::ivec4(value * 32767.0F + 32768.5F) - 32768) & 0xffffU;
    if (i > 0) texels[i - 1] |= texels[i] << 16U;
  }
  return texels;
}

}  // namespace

void reset_raster_state() {
  for (const GLenum capability : {GL_CULL_FACE, GL_DEPTH_TEST, GL_STENCIL_TEST}) glDisable(capability);
  glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
  glDepthMask(GL_TRUE);
  glStencilMask(0xff);
}

Gpu::Gpu(Textures& images, const DeviceProfile& device) : profile(device), textures(images), programs(device) {
  brdf_table.assign(packed_brdf_table());
  // Depth runs from 1 at the near plane to 0, where floats are densest.
  glClipControlEXT(GL_LOWER_LEFT_EXT, GL_ZERO_TO_ONE_EXT);
  glClearDepthf(0);
  glDepthFunc(GL_GEQUAL);
  glDisable(GL_DITHER);
  glEnable(GL_SCISSOR_TEST);
  reset_raster_state();
}

}  // namespace limn
