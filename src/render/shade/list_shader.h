#pragma once

#include <functional>

#include "render/raster/draw_list.h"
#include "render/raster/fragments.h"

namespace limn {

/// Runs shaders over a list of fragments. The list is sorted by batch and packed into rows, so that no shader runs
/// where there is nothing to shade, however small the triangles and however many the materials.
class ListShader {
 public:
  /// Makes the batch's program current, with all its uniforms. The background's batch is one past the last.
  using UseBatch = std::function<const gl::Program&(uint32_t batch)>;

  /// Sets `results[output][i]` for each fragment i that `chosen` accepts, or for all if it is empty.
  void run(const Gpu& gpu, const DrawList& list, std::span<const Fragment> fragments, const UseBatch& use,
           std::span<std::vector<vec4>> results, const std::function<bool(const Fragment&)>& chosen = {});

  static Defines defines(const Gpu& gpu);

 private:
  void run_part(const DeviceProfile& profile, const DrawList& list, std::span<const Fragment> fragments, size_t first,
                const UseBatch& use, std::span<std::vector<vec4>> results,
                const std::function<bool(const Fragment&)>& chosen);

  gl::BufferTexture table_{GL_RGBA32UI};
  gl::Target target_;
  std::vector<uint32_t> slots_;
  Fragments packed_;
  std::vector<vec4> shaded_;
};

/// Sets what shaders/shade/locate.glsl needs to find a fragment's point.
void bind_geometry(const Gpu& gpu, const gl::Program& program, const DrawList& list, const Instance& example);
void bind_rays(const gl::Program& program, const Frustum& frustum);

}  // namespace limn
