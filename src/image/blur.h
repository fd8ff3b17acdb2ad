#pragma once

#include "image/image.h"

namespace limn {

/// Half the size, and blurred enough that enlarging it again shows no blocks.
FloatImage halved_smoothly(const FloatImage& image);

/// Bilinear, at `uv` from 0 to 1 over the image.
vec4 sample_at(const FloatImage& image, const vec2& uv);

}  // namespace limn
