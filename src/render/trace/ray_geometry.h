#pragma once

#include "render/draw_list.h"
#include "render/trace/embree.h"

namespace limn {

/// A draw list's faces in Embree's trees, relative to the list's origin. Each draw's index is its geometry's id.
class RayGeometry {
 public:
  /// Lines and points become tubes and balls that are as wide in `view` as their pixels.
  RayGeometry(const DrawList& list, const View& view);

  [[nodiscard]] RTCScene scene() const { return scene_.get(); }
  /// The draw's vertices in their places, or null if it is an instance of a shared tree, or a stroke.
  [[nodiscard]] const vec3* placed_vertices(uint32_t draw) const { return vertices_[draw]; }

 private:
  EmbreeScene scene_;
  std::vector<const vec3*> vertices_;
};

}  // namespace limn
