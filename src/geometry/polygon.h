#pragma once

#include <span>

#include "image/font.h"
#include "scene/mesh.h"

namespace limn {

/// Splits a face of any number of corners, concave or not, into triangles that keep its winding.
void add_polygon_face(Mesh& mesh, std::span<const uint32_t> corners);

/// In X and Y, facing +Z. The first contour is the outline and the others are holes. A depth of 0 is flat.
Mesh polygon_mesh(const std::vector<Contour>& contours, double depth);

struct TextLayout {
  double size = 1;  // of an em
  double depth = 0;
  double align = 0.5;  // 0 left, 1 right
  double line_height = 1.2;
  int curve_steps = 6;
};

/// Centred on the origin, like a polygon in X and Y.
Mesh text_mesh(const Font& font, const std::string& text, const TextLayout& layout);

}  // namespace limn
