#pragma once

#include "scene/camera.h"

namespace limn {

struct Sphere {
  dvec3 centre{0};
  double radius = 0;

  bool operator==(const Sphere&) const = default;
};

/// The region around what the camera looks at, which shadows resolve finely when the scene is much larger. It is
/// snapped to a coarse grid, so that the frames of a turntable get the same one and can share their lighting.
inline std::optional<Sphere> focus_region(const View& view, const Box& bounds) {
  const double half_diagonal = glm::length(dvec2(view.size) / view.focal) / 2;
  const double seen = half_diagonal * (view.orthographic ? 1 : view.subject_distance);
  const double radius = std::exp2(std::round(std::log2(seen) * 2) / 2);
  if (bounds.radius() < 1.7 * radius) return std::nullopt;
  const dvec3 target = view.eye - view.axes[2] * view.subject_distance;
  const double step = radius / 8.3;  // no round number falls halfway between two steps
  return Sphere{glm::round(target / step) * step + 0.0, radius};
}

}  // namespace limn
