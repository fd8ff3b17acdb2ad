#pragma once

#include "render/shade/shading.h"

namespace limn {

/// Images of what lies behind rough or thick glass: one for the nearest glass in each pixel, one for the next, and one
/// for all further. They are made from the back, so that glass shows through glass.
class TransmissionImages {
 public:
  static constexpr int ranks = 3;

  /// Sets the rank of each fragment that `refracts`, and returns the highest, or -1 if there is none.
  static int rank(Fragments& fragments, const std::function<bool(const Fragment&)>& refracts);

  void reset() { images_ = {}; }
  /// `behind` holds radiance, and in alpha how much of the background that hides.
  void set(int rank, FloatImage behind, const Frustum& frustum);
  /// For fragments whose positions are relative to `origin`.
  [[nodiscard]] ShadingInput input(int rank, const dvec3& origin) const;

 private:
  struct Projected {
    gl::Texture texture;
    dmat4 from_world{1};
    float scale = 0;
  };

  std::array<Projected, ranks> images_;
};

}  // namespace limn
