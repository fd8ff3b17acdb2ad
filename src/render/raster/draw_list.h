#pragma once

#include "render/raster/drawables.h"
#include "render/raster/face_ids.h"
#include "render/resources/gpu.h"

namespace limn {

enum class PassKind {
  Color,
  Data,       // the nearest surface, counting glass, and blends from an alpha of 0.5
  Occlusion,  // what stops light: the same without glass, lines and points
};

/// Where a draw's mesh lies.
struct alignas(16) InstanceRecord {  // shared with GLSL
  mat3 linear;
  vec3 origin;              // relative to the list's
  float scale;              // the mean; negative for a mirror
  uint32_t tint_red_green;  // pairs of half floats
  uint32_t tint_blue_alpha;
  uint32_t first_texel;  // of the mesh's vertices
  uint32_t first_id;
};

/// Draws of one group, which are next to each other.
struct DrawRange {
  uint32_t first;
  uint32_t count;
};

/// The instances in one frustum, with their matrices on the device.
class DrawList {
 public:
  /// With no frustum, nothing is culled. Positions are relative to `origin`.
  void build(const Gpu& gpu, const Drawables& drawables, PassKind pass_kind, const dvec3& origin,
             const Frustum* frustum);
  /// Adds where each instance is in the next frame, for optical flow.
  void add_next_poses(const Gpu& gpu, const Drawables& next);
  void bind(const gl::Program& program) const;

  [[nodiscard]] const Drawables& drawables() const { return *drawables_; }
  [[nodiscard]] PassKind pass_kind() const { return pass_kind_; }
  [[nodiscard]] const dvec3& origin() const { return origin_; }
  [[nodiscard]] const std::vector<Draw>& draws() const { return draws_; }
  [[nodiscard]] const std::vector<DrawRange>& ranges() const { return ranges_; }
  [[nodiscard]] const FaceIds& ids() const { return ids_; }

 private:
  const Drawables* drawables_ = nullptr;
  PassKind pass_kind_ = PassKind::Color;
  dvec3 origin_{0};
  std::vector<Draw> draws_;
  std::vector<DrawRange> ranges_;
  FaceIds ids_;
  gl::BufferTexture records_{GL_RGBA32UI};
  gl::BufferTexture next_records_{GL_RGBA32UI};
};

}  // namespace limn
