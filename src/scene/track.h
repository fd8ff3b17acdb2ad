#pragma once

#include <cstddef>
#include <vector>

namespace limn {

enum class Ease {
  Step,
  Linear,
  In,
  Out,
  InOut,
  Spline,   // smooth through the keys
  Hermite,  // glTF's cubic spline: each key holds an in-tangent, a value and an out-tangent
};

/// A list of numbers that changes over time. Outside its keys it holds the nearest one.
struct Track {
  std::vector<double> times;  // not empty, and never decreasing
  std::vector<double> values;
  size_t width = 1;
  Ease ease = Ease::Linear;
  bool is_quaternion = false;

  [[nodiscard]] std::vector<double> at(double time) const;
};

}  // namespace limn
