#pragma once

#include "render/raster/focus.h"
#include "render/raster/frustum.h"
#include "scene/world.h"

namespace limn {

enum class ShadowKind {  // shared with GLSL
  None,
  Parallel,
  Cone,
  Cube,
};

/// What a light's shadow depends on. Its colour and strength are not among that.
struct ShadowSource {
  explicit ShadowSource(const Light& light);

  bool casts;
  LightType type;
  dvec3 position;
  dvec3 direction;
  float range;
  float outer_angle;
  float size;

  bool operator==(const ShadowSource&) const = default;
};

/// Where one light's shadow maps lie in the atlas, and what they see.
struct ShadowFit {
  ShadowKind kind = ShadowKind::None;
  dvec3 origin{0};
  dmat3 axes{1};
  int cells = 0;  // cascades or a cube's faces, side by side
  int size = 0;   // of each, in texels
  ivec2 corner{0};
  double scale = 1;        // 1 / the half extent of the first cell, or of a face at unit distance
  double depth_range = 1;  // of parallel ones
  double near = 1;         // of the others
  double cascade_ratio = 2;
};

/// What the maps have to hold.
struct ShadowExtent {
  std::span<const Instance> instances;
  Box bounds;
  std::optional<Sphere> focus;
  int finest;  // the side of the largest map
};

ShadowFit fit_shadow(const ShadowSource& light, const ShadowExtent& extent);

/// Shrinks the maps until they fit a budget, and puts them on shelves. Returns the atlas's size.
ivec2 pack_shadows(std::vector<ShadowFit>& fits);

Frustum cell_frustum(const ShadowFit& fit, int cell);

}  // namespace limn
