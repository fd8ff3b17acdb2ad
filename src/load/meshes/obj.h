#pragma once

#include "load/companions.h"
#include "scene/model.h"

namespace limn {

/// Wavefront OBJ with its MTL files. Each object and group is a node.
Model read_obj(ByteView file, Companions& companions);

/// The MTL files and all their images, as the model would name them.
std::vector<std::string> names_in_obj(ByteView file, Companions& companions);

}  // namespace limn
