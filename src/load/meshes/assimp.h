#pragma once

#include <assimp/scene.h>

#include <memory>

#include "load/companions.h"

namespace limn {

/// A file as Assimp reads it, with no post-processing and no access to the disk but through `companions`.
struct AssimpScene {
  std::shared_ptr<const aiScene> scene;
  Path material_folder;  // of the MTL file, relative to the model
};

AssimpScene read_with_assimp(ByteView file, Companions& companions);

}  // namespace limn
