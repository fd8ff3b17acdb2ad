#pragma once

#include <functional>

#include "scene/mesh.h"

namespace limn {

struct SurfacePoint {
  dvec3 position;
  dvec3 normal;
  dvec2 uv;
};

/// A grid of `cells`, from the points at its corners. Seen from the front, columns run right and rows down.
Mesh grid_mesh(ivec2 cells, const std::function<SurfacePoint(ivec2)>& point);

/// A surface over the unit square, with normals from its slopes.
Mesh parametric_mesh(ivec2 cells, const std::function<dvec3(dvec2)>& position);

Mesh box_mesh(const dvec3& size, int segments);
/// Lies in X and Z, and faces up.
Mesh plane_mesh(const dvec2& size, ivec2 segments);
/// Lies in X and Y, and faces +Z.
Mesh quad_mesh(const dvec2& size);
/// `height` gives 0 to 1 over the unit square.
Mesh terrain_mesh(const dvec3& size, ivec2 segments, const std::function<double(dvec2)>& height);

/// A rational B-spline surface. With the default knots and a degree of one less than the points, a Bézier patch.
struct Patch {
  std::vector<std::vector<dvec4>> rows;  // position and weight
  ivec2 degree{3};
  std::vector<double> knots_u;  // empty for uniform knots that reach the end points
  std::vector<double> knots_v;
};

Mesh patch_mesh(Patch patch, ivec2 segments);

}  // namespace limn
