#pragma once

#include "render/raster/drawables.h"
#include "render/resources/cached.h"
#include "render/trace/embree.h"

namespace limn {

struct RayGeometryInputs {
  Versioned<Drawables> drawables;
  dvec3 origin;
  View stroke_view;  // lines and points become tubes and balls that are as wide here as their pixels

  bool operator==(const RayGeometryInputs&) const = default;
};

/// Faces in Embree's trees, relative to an origin. The geometries are numbered as the draws of an unculled list are.
struct RayGeometry {
  EmbreeScene scene;
  /// Each draw's vertices in their places, or null if it is an instance of a shared tree, or a stroke.
  std::vector<const vec3*> placed_vertices;
};

void build_ray_geometry(Gpu& gpu, const RayGeometryInputs& inputs, RayGeometry& geometry);

using RayTrees = Cached<RayGeometryInputs, RayGeometry, build_ray_geometry>;

}  // namespace limn
