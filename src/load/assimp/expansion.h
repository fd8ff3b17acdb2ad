#pragma once

#include "base/files.h"

namespace limn {

/// Assimp makes a node for each placement of a COLLADA node or an AMF constellation. This fails first if those are too
/// many.
void check_expansion(ByteView xml);

}  // namespace limn
