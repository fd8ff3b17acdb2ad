#pragma once

#include "scene/world.h"

namespace limn {

/// A turn of the scene's subject about a vertical axis, for a turntable that spins it.
struct Spin {
  dvec3 pivot{0};
  double degrees = 0;
};

/// The result points into `scene`, which must outlive it.
World pose(const Scene& scene, const Spin& spin = {});

/// One object with its children, in its parent's space.
World pose(const Object& object);

/// How many instances posing would give, without making them. It may be far past the limit.
double count_instances(const Object& object);

}  // namespace limn
