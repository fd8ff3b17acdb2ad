#pragma once

#include "base/files.h"
#include "image/image.h"

namespace limn {

/// The size of a PNG, JPEG, WebP, KTX2, TGA, BMP or GIF image, from its header alone. Fails if the size is past
/// `largest_side`, or more than so few bytes could hold.
ivec2 image_size(ByteView file, int largest_side);

/// Call `image_size` first: this allocates whatever the header asks for.
ByteImage decode_image(ByteView file);

/// libwebp keeps a whole image of its own, so a huge one is best halved as it is decoded.
bool can_decode_halved(ByteView file);
ByteImage decode_halved(ByteView file);

}  // namespace limn
