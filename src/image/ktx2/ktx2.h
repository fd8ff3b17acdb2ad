#pragma once

#include "base/files.h"
#include "image/image.h"

// The KTX 2.0 container, with the two kinds of Basis Universal data that KHR_texture_basisu allows.
namespace limn {

bool is_ktx2(ByteView file);

/// Fails unless it is one flat picture of a kind that can be decoded.
ivec2 ktx2_size(ByteView file);
int ktx2_levels(ByteView file);

ByteImage decode_ktx2(ByteView file, int level);

}  // namespace limn
