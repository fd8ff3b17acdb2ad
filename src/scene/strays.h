#pragma once

#include "scene/world.h"

namespace limn {

/// If a few faces lie so far from the rest that a picture of them all is nearly empty: how many times larger they make
/// the whole.
std::optional<double> stray_factor(const World& world);

}  // namespace limn
