#pragma once

#include "load/gltf/accessors.h"

namespace limn::gltf {

/// Decodes a primitive's KHR_draco_mesh_compression into the accessors that stand for its data.
void decode_draco(Field extension, const tinygltf::Primitive& primitive, Container& container, Accessors& accessors);

}  // namespace limn::gltf
