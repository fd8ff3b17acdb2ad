#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/maths.h"

namespace limn {

/// The triangles of a counter-clockwise polygon, in n log n time. Empty if it crosses or touches itself in a way that
/// spoils the result.
std::optional<std::vector<uvec3>> triangulate_simple(std::span<const dvec2> corners);

}  // namespace limn
