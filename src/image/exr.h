#pragma once

#include <string>

#include "base/files.h"
#include "image/image.h"

namespace limn {

bool is_exr(ByteView file);
FloatImage decode_exr(ByteView file);

/// `values` holds one float for each of `channels`, pixel after pixel. `compression` is 1 (fastest) to 9 (smallest).
/// A lone channel is repeated as X and Y, and R and G get a B of zeros.
Bytes encode_exr(ivec2 size, const std::vector<std::string>& channels, const float* values, int compression);

}  // namespace limn
