#pragma once

#include <vector>

#include "base/maths.h"

namespace limn {

struct ProfilePoint {
  dvec2 position;
  dvec2 normal;
  double along = 0;  // the length up to here
};

using Profile = std::vector<ProfilePoint>;

/// A polyline with normals to its right. A corner sharper than 35 degrees is listed twice, once with each normal.
Profile make_profile(std::vector<dvec2> points, bool closed);

}  // namespace limn
