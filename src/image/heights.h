#pragma once

#include "base/files.h"
#include "image/image.h"

namespace limn {

using Heights = Image<uint16_t>;

/// The grey values of an image, with all 16 bits if it has them.
Heights decode_heights(ByteView file);

/// From 0 to 1, with the centres of the outer texels on the edges of the unit square.
double height_at(const Heights& heights, const dvec2& uv);

}  // namespace limn
