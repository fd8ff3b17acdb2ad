#pragma once

#include "load/assimp/library.h"
#include "scene/model.h"

namespace limn {

/// `nodes` has the index of each name.
Clip import_clip(const aiAnimation& animation, const std::map<std::string, int>& nodes);

}  // namespace limn
