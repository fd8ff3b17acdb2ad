#pragma once

#include <assimp/scene.h>

#include <memory>

#include "load/companions.h"

namespace limn {

/// A file as Assimp reads it, with no post-processing and no access to the disk.
std::shared_ptr<const aiScene> read_with_assimp(ByteView file, const Path& path);

}  // namespace limn
