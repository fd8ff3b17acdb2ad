#pragma once

#include "image/image.h"

namespace limn {

/// What a texture's bytes mean, which decides how they are averaged.
enum class Encoding {
  Linear,
  Srgb,
  SrgbCutout,  // alpha is coverage: the colour of a transparent texel must not bleed into its neighbours
};

using Mipmaps = std::vector<ByteImage>;

/// The levels from `first_level` down to one texel, averaged in linear light.
Mipmaps make_mipmaps(ByteImage image, Encoding encoding, int first_level = 0);
/// The same, where the finest levels are given.
Mipmaps complete_mipmaps(Mipmaps levels, Encoding encoding, int first_level);

}  // namespace limn
