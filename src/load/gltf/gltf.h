#pragma once

#include "load/companions.h"
#include "scene/model.h"

namespace limn {

/// Reads glTF 2.0, as JSON or as GLB.
Model load_gltf(ByteView file, Companions& companions);

}  // namespace limn
