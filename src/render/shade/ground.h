#pragma once

#include "render/raster/drawables.h"
#include "render/resources/cached.h"
#include "scene/sequence.h"

namespace limn {

struct GroundInputs {
  Versioned<Drawables> drawables;
  GroundPatch patch;

  bool operator==(const GroundInputs&) const = default;
};

/// Makes a black texture whose alpha is the sky that the geometry hides, estimated from its lowest and highest
/// surfaces. No light's direction enters. The drawables' meshes must be resident.
void draw_contact_shadow(Gpu& gpu, const GroundInputs& inputs, Texture& shadow);

using ContactShadow = Cached<GroundInputs, Texture, draw_contact_shadow>;

/// Below high quality, the ground is an ordinary blended rectangle that shows that texture.
class GroundRectangle {
 public:
  GroundRectangle(const GroundPatch& patch, const Texture& shadow, float opacity);
  GroundRectangle(const GroundRectangle&) = delete;
  GroundRectangle& operator=(const GroundRectangle&) = delete;
  ~GroundRectangle() = default;

  [[nodiscard]] const Instance& instance() const { return instance_; }

 private:
  Material material_;
  Instance instance_;
};

/// Fades the shadow out before the patch ends, around the footprint's rounded rectangle.
float shadow_fade(const GroundPatch& patch, const dvec2& uv);

}  // namespace limn
