#include "scene/strays.h"

namespace limn {
namespace {

/// Holds nine tenths of the faces along each axis, judged from a sample.
Box core_of(const World& world) {
  constexpr size_t sample_size = 256;
  size_t faces = 0;
  for (const Instance& instance : world.instances) faces += instance.mesh->faces.size();
  const size_t stride = faces / sample_size + 1;
  std::array<std::vector<double>, 3> coordinates;
  size_t next = 0;
  for (const Instance& instance : world.instances) {
    const Mesh& mesh = *instance.mesh;
    for (; next < mesh.faces.size(); next += stride) {
      for (int corner = 0; corner < 3; ++corner) {
        const dvec3 point = transform_point(instance.matrix, mesh.positions[mesh.faces[next][corner]]);
        for (int axis = 0; axis < 3; ++axis) coordinates[axis].push_back(point[axis]);
      }
    }
    next -= mesh.faces.size();
  }
  Box core;
  for (int axis = 0; axis < 3 && faces > 0; ++axis) {
    std::vector<double>& values = coordinates[axis];
    std::ranges::sort(values);
    core.low[axis] = values[values.size() / 20];
    core.high[axis] = values[values.size() - 1 - values.size() / 20];
  }
  return core;
}

double surface_area(const World& world) {
  double area = 0;
  for (const Instance& instance : world.instances) {
    const std::vector<vec3>& positions = instance.mesh->positions;
    const dmat3 linear(instance.matrix);
    for (const uvec3& face : instance.mesh->faces) {
      const dvec3 first = linear * dvec3(positions[face.y] - positions[face.x]);
      const dvec3 second = linear * dvec3(positions[face.z] - positions[face.x]);
      area += glm::length(glm::cross(first, second)) / 2;
    }
  }
  return area;
}

}  // namespace

std::optional<double> stray_factor(const World& world) {
  constexpr double least_factor = 15;
  const double core = core_of(world).radius();
  if (core <= 0 || loose_bounds(world.instances).radius() < least_factor * core) return std::nullopt;
  const double radius = tight_bounds(world.instances).radius();
  // A wide floor under a small subject also has few faces, but it fills the picture.
  if (radius < least_factor * core || surface_area(world) > 0.1 * square(radius)) return std::nullopt;
  return radius / core;
}

}  // namespace limn
