#pragma once

#include "load/gltf/accessors.h"
#include "scene/model.h"

namespace limn::gltf {

/// Reads the meshes that a node in the scene uses. The model's nodes, materials and variants must be read.
void read_meshes(Model& model, const tinygltf::Model& structure, Container& container, Accessors& accessors);

}  // namespace limn::gltf
