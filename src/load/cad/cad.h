#pragma once

#include "load/companions.h"
#include "scene/model.h"

// These load the module that holds OpenCASCADE.
namespace limn {

Model read_step(ByteView file, Companions& companions);
Model read_iges(ByteView file, Companions& companions);

}  // namespace limn
