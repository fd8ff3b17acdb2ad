#pragma once

#include "render/raster.h"

namespace limn {

/// The ground is an ordinary blended rectangle, black, whose texture's alpha is the shadow.
class GroundShadow {
 public:
  /// How much of the light each point of the patch loses.
  using Measure = std::function<Image<float>()>;

  /// Measures again only if `key` has changed.
  const Instance& instance(const GroundPatch& patch, float opacity, uint64_t key, const Measure& measure);

  /// The sky that the geometry hides, estimated from its lowest and highest surfaces. No light's direction enters.
  Image<float> contact_shadow(Gpu& gpu, const Drawables& drawables, const GroundPatch& patch);

 private:
  uint64_t key_ = 0;
  Material material_;
  Instance instance_;
  DrawList list_;
  gl::Target heights_;
  gl::Target shadow_;
};

/// A rectangle over the patch that faces up, with u along X and v along Z. It has no material.
Instance patch_instance(const GroundPatch& patch);

}  // namespace limn
