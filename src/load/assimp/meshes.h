#pragma once

#include "load/assimp/library.h"
#include "scene/mesh.h"

namespace limn {

/// A mesh for each topology that `source` has. `first_joint` is where its bones start in its node's skin.
std::vector<Mesh> import_meshes(const aiMesh& source, uint32_t first_joint);

}  // namespace limn
