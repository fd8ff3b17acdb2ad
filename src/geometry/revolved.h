#pragma once

#include "scene/mesh.h"

namespace limn {

// Shapes that are a profile turned about Y, in `segments` steps.
Mesh sphere_mesh(double radius, int segments);
Mesh cylinder_mesh(double bottom_radius, double top_radius, double height, bool caps, int segments);
/// `height` is from tip to tip.
Mesh capsule_mesh(double radius, double height, int segments);
Mesh torus_mesh(double radius, double tube_radius, int segments);
/// `points` are radius and height. The outside is found from the area that they enclose with the axis.
Mesh lathe_mesh(std::vector<dvec2> points, int segments);

}  // namespace limn
