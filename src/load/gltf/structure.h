#pragma once

#include <tiny_gltf.h>

#include "load/json.h"

namespace limn::gltf {

/// Checks the version and the required extensions. Warns of optional ones that would change the picture.
std::vector<std::string> check_extensions(Field root, Warnings& warnings);

/// Validates the scenes, nodes, skins, meshes, accessors and samplers, and only then lets tinygltf read them, for it
/// trusts its input. It sees no buffer, image or URI. An accessor without a view has a `bufferView` of -1.
tinygltf::Model read_structure(Field root);

}  // namespace limn::gltf
