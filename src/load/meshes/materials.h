#pragma once

#include "load/meshes/assimp.h"
#include "scene/material.h"

namespace limn {

/// The nearest metallic-roughness material to each of the file's, all double-sided.
std::vector<Material> import_materials(const AssimpScene& source, Companions& companions);

/// For a mesh whose file gives it no material: a pale clay that shows form well.
Material default_import_material();

}  // namespace limn
