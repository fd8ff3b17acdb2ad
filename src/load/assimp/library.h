#pragma once

#include <assimp/scene.h>

#include <memory>

#include "base/maths.h"
#include "load/companions.h"

namespace limn {

template <class Value>
std::optional<Value> metadata(const aiScene& scene, const char* key) {
  Value value{};
  return scene.mMetaData != nullptr && scene.mMetaData->Get(key, value) ? std::optional(value) : std::nullopt;
}

inline vec3 to_vec(const aiVector3D& v) { return {v.x, v.y, v.z}; }

inline dmat4 to_matrix(const aiMatrix4x4& m) {
  return {m.a1, m.b1, m.c1, m.d1, m.a2, m.b2, m.c2, m.d2, m.a3, m.b3, m.c3, m.d3, m.a4, m.b4, m.c4, m.d4};
}

/// Of the library that is loaded.
bool is_assimp_at_least(unsigned major, unsigned minor);

/// A file as Assimp reads it, with no post-processing and no access to the disk.
std::shared_ptr<const aiScene> read_with_assimp(ByteView file, const Path& path);

}  // namespace limn
