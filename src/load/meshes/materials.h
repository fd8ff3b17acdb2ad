#pragma once

#include "load/meshes/assimp.h"
#include "load/meshes/classic_material.h"

namespace limn {

std::vector<Material> import_materials(const aiScene& source, Companions& companions);

}  // namespace limn
