#pragma once

#include "load/assimp/library.h"
#include "scene/material.h"

namespace limn {

/// By their indices, without those that no mesh uses and the one that Assimp makes up.
std::map<size_t, Material> import_materials(const aiScene& source, Companions& companions);

}  // namespace limn
