#pragma once

#include "render/resolve.h"
#include "render/shading.h"

namespace limn {

/// Pictures of what lies behind rough or thick glass: one for the nearest glass in each pixel, one for the next, and
/// one for all further. They are made from the back, so that glass shows through glass.
class Backdrops {
 public:
  static constexpr int ranks = 3;

  /// Sets each glass fragment's rank, and returns the highest, or -1 if there is none.
  static int rank(Shaded& shaded);

  void reset() { pictures_ = {}; }
  /// All that is behind glass of this rank must be shaded.
  void make(int rank, const Shaded& shaded, const Frustum& frustum, float exposure);
  /// For fragments whose positions are relative to `origin`.
  [[nodiscard]] ShadingInput input(int rank, const dvec3& origin) const;

 private:
  struct Picture {
    gl::Texture texture;
    dmat4 from_world{1};
    float scale = 0;
  };

  std::array<Picture, ranks> pictures_;
};

}  // namespace limn
