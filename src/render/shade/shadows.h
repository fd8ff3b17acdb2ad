#pragma once

#include "render/raster/frame.h"
#include "render/resources/cached.h"
#include "render/shade/shadow_fit.h"

namespace limn {

struct ShadowInputs {
  Versioned<Drawables> drawables;
  std::vector<ShadowSource> lights;
  std::optional<Sphere> focus;
  int finest;

  bool operator==(const ShadowInputs&) const = default;
};

ShadowInputs shadow_inputs(const Frame& frame);

struct ShadowAtlas {
  std::vector<ShadowFit> fits;  // one for each light
  gl::Target target;
};

/// The drawables' meshes must be resident.
void draw_shadow_maps(Gpu& gpu, const ShadowInputs& inputs, ShadowAtlas& atlas);

using ShadowMaps = Cached<ShadowInputs, ShadowAtlas, draw_shadow_maps>;

}  // namespace limn
