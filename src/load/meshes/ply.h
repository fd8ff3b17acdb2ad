#pragma once

#include "load/companions.h"
#include "scene/model.h"

namespace limn {

/// PLY as text or binary: faces, lines or points, with colours or textures.
Model read_ply(ByteView file, Companions& companions);

}  // namespace limn
