#pragma once

#include "load/companions.h"
#include "scene/model.h"

namespace limn {

/// 3MF with its materials and production extensions.
Model read_3mf(ByteView file, Companions& companions);

}  // namespace limn
