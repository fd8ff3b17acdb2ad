#pragma once

#include "base/files.h"
#include "image/image.h"

namespace limn {

bool is_png(ByteView file);
ivec2 png_size(ByteView file);
ByteImage decode_png(ByteView file);

}  // namespace limn
