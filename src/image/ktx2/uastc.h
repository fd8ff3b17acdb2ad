#pragma once

#include "image/ktx2/blocks.h"

namespace limn::ktx2 {

size_t uastc_bytes(ivec2 size);
ByteImage decode_uastc(ByteView blocks, ivec2 size);

}  // namespace limn::ktx2
