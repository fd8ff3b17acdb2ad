#pragma once

#include "render/drawables.h"

namespace limn {

/// Turns a shot into drawables. Displacement maps and users' vertex functions run here, once, on the device; the
/// result comes back as an ordinary mesh, so that every pass and all culling follow it.
class Staging {
 public:
  std::unique_ptr<Drawables> stage(Gpu& gpu, const Shot& shot);

 private:
  MeshRef move_vertices(Gpu& gpu, const Instance& instance);

  MeshPool unmoved_;
  gl::Target target_;
  std::map<uint64_t, MeshRef> moved_;
};

}  // namespace limn
