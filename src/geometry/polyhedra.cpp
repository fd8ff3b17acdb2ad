#include "geometry/polyhedra.h"

namespace limn {
namespace {

/// Adds `point` with all its changes of sign and all its cyclic shifts.
void add_symmetric(std::vector<dvec3>& points, dvec3 point) {
  for (int i = 0; i < 24; ++i) {
    if (i % 8 == 0) point = {point.y, point.z, point.x};
    const dvec3 image = Box{-point, point}.corner(i % 8);
    if (std::ranges::count(points, image) == 0) points.push_back(image);
  }
}

std::vector<dvec3> corners_of(int faces) {
  constexpr double phi = std::numbers::phi;
  if (faces == 4) return {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
  std::vector<dvec3> points;
  if (faces == 6 || faces == 12) add_symmetric(points, {1, 1, 1});
  if (faces == 8) add_symmetric(points, {1, 0, 0});
  if (faces == 12) add_symmetric(points, {0, phi, 1 / phi});
  if (faces == 20) add_symmetric(points, {0, 1, phi});
  return points;
}

}  // namespace

Mesh polyhedron_mesh(int faces, double radius) {
  const std::vector<dvec3> corners = corners_of(faces);
  // The faces of each solid look towards the corners of its dual.
  const int dual = faces == 4 ? 4 : (faces < 12 ? 14 : 32) - faces;
  Mesh mesh;
  mesh.uvs.resize(1);
  for (const dvec3& outwards : corners_of(dual)) {
    const dmat3 axes = axes_with_back(glm::normalize(faces == 4 ? -outwards : outwards));
    std::vector<dvec3> local(corners.size());
    std::ranges::transform(corners, local.begin(), [&](const dvec3& corner) { return glm::normalize(corner) * axes; });
    const double furthest = std::ranges::max(local, {}, [](const dvec3& p) { return p.z; }).z;
    std::erase_if(local, [&](const dvec3& p) { return p.z < furthest - 1e-9; });
    std::ranges::sort(local, {}, [](const dvec3& p) { return std::atan2(p.y, p.x); });
    const auto first = uint32_t(mesh.positions.size());
    for (uint32_t i = 0; i < local.size(); ++i) {
      mesh.positions.emplace_back(axes * local[i] * radius);
      mesh.normals.emplace_back(axes[2]);
      mesh.uvs[0].emplace_back(0.5 + glm::normalize(dvec2(local[i].x, -local[i].y)) / 2.0);
      if (i >= 2) mesh.faces.emplace_back(first, first + i - 1, first + i);
    }
  }
  return mesh;
}

}  // namespace limn
