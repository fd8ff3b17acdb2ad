#pragma once

#include "image/image.h"

namespace limn {

/// How many pixels away `smooth_glare` reads.
constexpr int glare_reach = 3;

/// A pixel that is a tenth covered by something ten times as bright as white comes out white, so such an edge has steps
/// however many samples it took. This averages the tone-mapped pixels along those edges. `brightness` is each pixel's
/// before tone mapping, with 1 for white.
void smooth_glare(FloatImage& display, const Image<float>& brightness);

}  // namespace limn
