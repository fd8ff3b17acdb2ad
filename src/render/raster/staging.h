#pragma once

#include "render/raster/displacement.h"
#include "render/raster/frame.h"

namespace limn {

/// Turns a shot into drawables: turns sprites to the camera, chooses levels of detail and displaces vertices.
class Staging {
 public:
  /// If the result equals the last one, it has the same serial.
  std::shared_ptr<const Drawables> stage(Gpu& gpu, const Shot& shot);

  /// Lets go of the last shot unless `next` has the same meshes, so that two models are not held at once.
  void make_room_for(const World& next);

 private:
  struct Staged;

  void adjust(Gpu& gpu, Staged& staged);

  std::map<std::pair<uint64_t, int>, Displacement> displacements_;  // by a mesh's serial, and which of its materials
  std::shared_ptr<const World> last_world_;
  std::shared_ptr<const Drawables> last_;
};

}  // namespace limn
