#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cstdlib>

#include "base/maths.h"

namespace limn {

/// Checks a property on a hundred cases, which are the same in every run.
template <class Property>
void holds(const Property& property) {
  setenv("RC_PARAMS", "seed=1", 0);
  EXPECT_TRUE(rc::check(property));
}

inline int any_int(int low, int high) { return *rc::gen::resize(100, rc::gen::inRange(low, high + 1)); }
inline double any_real(double low, double high) { return std::lerp(low, high, any_int(0, 1'000'000) / 1e6); }
inline dvec3 any_point(double reach) {
  return {any_real(-reach, reach), any_real(-reach, reach), any_real(-reach, reach)};
}

}  // namespace limn
