#pragma once

#include "render/focus.h"
#include "render/raster.h"

namespace limn {

/// Where one light's depth maps are, and what they see. shaders/shadows.glsl reads them.
struct ShadowFit {
  enum class Kind { None, Parallel, Cone, Cube };

  Kind kind = Kind::None;
  dvec3 origin{0};
  dmat3 axes{1};
  int cells = 0;  // cascades or faces, side by side
  int size = 0;
  ivec2 corner{0};
  double scale = 1;  // 1 / the half extent of the first cell, or of a face at unit distance
  double depth = 1;  // the whole range if parallel, and otherwise the near plane
  double cascade_ratio = 2;
};

struct ShadowAtlas {
  uint64_t key = 0;
  std::vector<ShadowFit> fits;  // one for each light
  gl::Target target;
};

/// Draws shadow maps, and keeps them for as long as the geometry and the lights stay as they are.
class Shadows {
 public:
  const ShadowAtlas& get(Gpu& gpu, const Drawables& drawables, const View& view);

 private:
  void draw(Gpu& gpu, const Drawables& drawables, ShadowAtlas& atlas);

  ShadowAtlas atlas_;
  DrawList list_;
};

}  // namespace limn
