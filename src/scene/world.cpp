#include "scene/world.h"

namespace limn {
namespace {

bool is_invisible(const Instance& instance) {
  if (instance.traits.cuts_mask != 0) return true;
  const Material& material = *instance.material;
  if (material.shader || material.alpha_mode == AlphaMode::Opaque) return false;
  const float opacity = material.opacity * instance.tint.a;
  return material.alpha_mode == AlphaMode::Mask ? opacity < material.alpha_cutoff : opacity <= 0;
}

double reach(const Instance& instance, const dvec3& direction, double floor) {
  if (is_invisible(instance)) return floor;
  const dvec3 local = direction * dmat3(instance.matrix);
  double offset = glm::dot(direction, dvec3(instance.matrix[3]));
  if (instance.traits.faces_camera)
    return std::max(floor, offset + instance.bounds.size().x / 2 * glm::length(direction));
  // The renderer displaces the vertices. Allow for the most that it can.
  if (instance.material->has(Map::Displacement)) {
    offset += std::max(0.0F, instance.material->displacement_scale) * glm::length(local);
  } else if (instance.bounds.reach(direction) <= floor) {
    return floor;
  }
  return std::max(floor, offset + reach(*instance.mesh, local, floor - offset));
}

}  // namespace

double reach(std::span<const Instance> instances, const dvec3& direction) {
  if (instances.empty()) return -infinity;
  const auto bound = [&](const Instance& instance) { return instance.bounds.reach(direction); };
  double furthest = reach(*std::ranges::max_element(instances, {}, bound), direction, -infinity);
  for (const Instance& instance : instances) furthest = reach(instance, direction, furthest);
  return furthest;
}

Box tight_bounds(std::span<const Instance> instances) {
  Box box;
  const dmat3 axes(1);
  for (int axis = 0; axis < 3; ++axis) {
    box.low[axis] = -reach(instances, -axes[axis]);
    box.high[axis] = reach(instances, axes[axis]);
  }
  return box;
}

Box loose_bounds(std::span<const Instance> instances) {
  Box box;
  for (const Instance& instance : instances) box.add(instance.bounds);
  return box;
}

}  // namespace limn
