#pragma once

#include "render/raster.h"

namespace limn {

/// Below high quality, the ground is an ordinary blended rectangle, black, whose texture's alpha is the shadow.
class GroundShadow {
 public:
  /// Measures the shadow again only if the drawables or the patch have changed.
  const Instance& instance(Gpu& gpu, const Drawables& drawables, const GroundPatch& patch, float opacity);

 private:
  /// The sky that the geometry hides, estimated from its lowest and highest surfaces. No light's direction enters.
  Image<float> contact_shadow(Gpu& gpu, const Drawables& drawables, const GroundPatch& patch);

  uint64_t key_ = 0;
  Material material_;
  Instance instance_;
  DrawList list_;
  gl::Target heights_;
  gl::Target shadow_;
};

/// Fades the shadow out before the patch ends, around the footprint's rounded rectangle.
float shadow_fade(const GroundPatch& patch, const dvec2& uv);

}  // namespace limn
