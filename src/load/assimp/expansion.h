#pragma once

#include "base/files.h"

namespace limn {

/// Assimp makes a node for each placement of a COLLADA node or an AMF constellation. This fails first if those are too
/// many.
void check_expansion(ByteView xml);

/// Assimp makes room for whatever an OFF file's header promises. This fails first if the file cannot hold that.
void check_off_counts(ByteView file);

}  // namespace limn
