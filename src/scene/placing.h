#pragma once

#include "scene/scene.h"

// `fit` and `stand`. Each measures `at_rest`: the same object with its keyframes as they are at time 0, so that what
// moves inside the object is not cancelled. No clip plays while they measure.
namespace limn {

/// Scales the content, the children and the lights until their longest side is `size`, and centres them.
void fit_object(Object& object, Object& at_rest, double size);

/// Moves the object, or each of its copies, until its lowest point is at its origin's height, as it is turned now. Of
/// `at_rest` only the children count, so a shape that grows stays on the floor.
void stand_object(Object& object, const Object& at_rest);

}  // namespace limn
