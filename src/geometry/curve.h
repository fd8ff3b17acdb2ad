#pragma once

#include "scene/mesh.h"

namespace limn {

enum class CurveType { CatmullRom, Bezier, Linear };

struct Curve {
  CurveType type = CurveType::CatmullRom;
  std::vector<dvec3> points;  // for Bézier: an end, then two controls and an end for each piece
  bool closed = false;
};

/// About `steps` steps along the curve. Every piece gets as many, so the ends of the pieces are among the points.
std::vector<dvec3> sample_curve(const Curve& curve, int steps);

/// The point at a share of the curve's length. A closed curve goes round again.
dvec3 point_along(const Curve& curve, double share);

/// The radius goes from `radii.x` at the start to `radii.y` at the end. An open tube has caps.
Mesh tube_mesh(const Curve& curve, const dvec2& radii, int segments, int sides);

}  // namespace limn
