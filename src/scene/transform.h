#pragma once

#include "base/maths.h"

namespace limn {

/// From a quaternion [x, y, z, w] of any length.
dmat3 rotation_from_quaternion(const dvec4& quaternion);
/// Degrees about X, Y and Z, composed as Rx Ry Rz.
dmat3 rotation_from_euler(const dvec3& degrees);

struct Transform {
  dvec3 position{0};
  dmat3 rotation{1};
  dvec3 scale{1};

  [[nodiscard]] dmat4 matrix() const {
    return {dvec4(rotation[0] * scale.x, 0), dvec4(rotation[1] * scale.y, 0), dvec4(rotation[2] * scale.z, 0),
            dvec4(position, 1)};
  }
};

}  // namespace limn
