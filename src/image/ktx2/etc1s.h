#pragma once

#include "image/ktx2/blocks.h"

namespace limn::ktx2 {

/// One mipmap level of ETC1S blocks under BasisLZ.
struct Etc1sLevel {
  ByteView global_data;  // the codebooks of all levels
  size_t levels = 1;
  size_t level = 0;
  ByteView slices;  // of colour, and perhaps of alpha
};

ByteImage decode_etc1s(const Etc1sLevel& source, ivec2 size);

}  // namespace limn::ktx2
