#pragma once

#include "load/companions.h"
#include "scene/model.h"

namespace limn {

/// FBX, COLLADA, 3DS, AMF or OFF, by the extension.
Model import_with_assimp(ByteView file, Companions& companions);

}  // namespace limn
