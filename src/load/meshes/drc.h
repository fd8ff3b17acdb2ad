#pragma once

#include "load/companions.h"
#include "scene/model.h"

namespace limn {

/// A mesh or a point cloud in Draco's own file.
Model read_drc(ByteView file, Companions& companions);

}  // namespace limn
