#include "geometry/surfaces.h"

#include "base/error.h"
#include "geometry/topology.h"

namespace limn {
namespace {

/// A rectangle around `middle`, whose edges are `right` and `down`.
Mesh rectangle(const dvec3& middle, const dvec3& right, const dvec3& down, const dvec3& normal, ivec2 cells) {
  return grid_mesh(cells, [&](ivec2 at) {
    const dvec2 uv = dvec2(at) / dvec2(cells);
    return SurfacePoint{middle + right * (uv.x - 0.5) + down * (uv.y - 0.5), normal, uv};
  });
}

void complete_knots(std::vector<double>& knots, int points, int& degree, const char* name) {
  degree = std::min(degree, points - 1);
  const int count = points + degree + 1;
  if (knots.empty()) {
    for (int i = 0; i < count; ++i) knots.push_back(std::clamp(i - degree, 0, points - degree));
  }
  if (int(knots.size()) != count || !std::ranges::is_sorted(knots) || knots[degree] == knots[points]) {
    bad_input("{} needs {} rising numbers for {} points of degree {}", name, count, points, degree);
  }
}

/// De Boor's algorithm, for `t` from 0 to 1 over the knots' domain.
template <class Point>
dvec4 spline_at(const std::vector<double>& knots, int degree, double t, const Point& point) {
  const int points = int(knots.size()) - degree - 1;
  const double u = std::lerp(knots[degree], knots[points], t);
  int span = degree;
  while (knots[span + 1] < knots[points] && u >= knots[span + 1]) ++span;
  std::vector<dvec4> mixed;
  for (int j = 0; j <= degree; ++j) mixed.push_back(point(span - degree + j));
  for (int round = 1; round <= degree; ++round) {
    for (int j = degree; j >= round; --j) {
      const double from = knots[span - degree + j];
      mixed[j] = glm::mix(mixed[j - 1], mixed[j], (u - from) / (knots[span + 1 + j - round] - from));
    }
  }
  return mixed[degree];
}

}  // namespace

Mesh grid_mesh(ivec2 cells, const std::function<SurfacePoint(ivec2)>& point) {
  constexpr double most_cells = 25e6;
  if (double(cells.x) * cells.y > most_cells)
    bad_input("{} by {} segments are more than {:.0f}", cells.x, cells.y, most_cells);
  Mesh mesh;
  mesh.uvs.resize(1);
  for (int row = 0; row <= cells.y; ++row) {
    for (int column = 0; column <= cells.x; ++column) {
      const SurfacePoint made = point({column, row});
      mesh.positions.emplace_back(made.position);
      mesh.normals.emplace_back(made.normal);
      mesh.uvs[0].emplace_back(made.uv);
    }
  }
  const auto add = [&](uint32_t a, uint32_t b, uint32_t c) {
    const auto& p = mesh.positions;
    if (p[a] != p[b] && p[b] != p[c] && p[c] != p[a]) mesh.faces.emplace_back(a, b, c);  // none at a pole or a crease
  };
  const uint32_t stride = cells.x + 1;
  for (int row = 0; row < cells.y; ++row) {
    for (uint32_t corner = row * stride; corner < row * stride + cells.x; ++corner) {
      add(corner, corner + stride, corner + 1);
      add(corner + 1, corner + stride, corner + stride + 1);
    }
  }
  return mesh;
}

Mesh parametric_mesh(ivec2 cells, const std::function<dvec3(dvec2)>& position) {
  const dvec2 step = 0.5 / dvec2(cells);
  return grid_mesh(cells, [&](ivec2 at) {
    const dvec2 uv = dvec2(at) / dvec2(cells);
    const dvec2 inside = glm::clamp(uv, step * 1e-3, 1.0 - step * 1e-3);  // an edge may collapse to a point
    const auto slope = [&](const dvec2& along) {
      return position(glm::min(inside + along, 1.0)) - position(glm::max(inside - along, 0.0));
    };
    return SurfacePoint{position(uv), normalize_or(glm::cross(slope({0, step.y}), slope({step.x, 0})), dvec3(0, 1, 0)),
                        uv};
  });
}

Mesh box_mesh(const dvec3& size, int segments) {
  Mesh mesh;
  for (int side = 0; side < 6; ++side) {
    const dvec3 normal = dmat3(side < 3 ? 1 : -1)[side % 3];
    const dmat3 axes = axes_with_back(normal);
    append(mesh, rectangle(normal * size / 2.0, axes[0] * size, -axes[1] * size, normal, ivec2(segments)));
  }
  return mesh;
}

Mesh plane_mesh(const dvec2& size, ivec2 segments) {
  return rectangle(dvec3(0), {size.x, 0, 0}, {0, 0, size.y}, {0, 1, 0}, segments);
}

Mesh quad_mesh(const dvec2& size) { return rectangle(dvec3(0), {size.x, 0, 0}, {0, -size.y, 0}, {0, 0, 1}, ivec2(1)); }

Mesh terrain_mesh(const dvec3& size, ivec2 segments, const std::function<double(dvec2)>& height) {
  return parametric_mesh(segments, [&](dvec2 uv) { return (dvec3(uv.x, height(uv), uv.y) - 0.5) * size; });
}

Mesh patch_mesh(Patch patch, ivec2 segments) {
  const size_t columns = patch.rows.empty() ? 0 : patch.rows[0].size();
  if (patch.rows.size() < 2 || columns < 2 ||
      std::ranges::any_of(patch.rows, [&](auto& row) { return row.size() != columns; })) {
    bad_input("\"points\" needs two or more rows of the same length, each with two or more points");
  }
  complete_knots(patch.knots_u, int(columns), patch.degree.x, "knotsU");
  complete_knots(patch.knots_v, int(patch.rows.size()), patch.degree.y, "knotsV");
  return parametric_mesh(segments, [&](dvec2 uv) {
    const dvec4 point = spline_at(patch.knots_v, patch.degree.y, uv.y, [&](int row) {
      return spline_at(patch.knots_u, patch.degree.x, uv.x, [&](int column) {
        const dvec4& control = patch.rows[row][column];
        return dvec4(dvec3(control) * control.w, control.w);
      });
    });
    return dvec3(point) / point.w;
  });
}

}  // namespace limn
