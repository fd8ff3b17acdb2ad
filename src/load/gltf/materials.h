#pragma once

#include <tiny_gltf.h>

#include "load/gltf/container.h"
#include "scene/material.h"

namespace limn::gltf {

/// The file's materials, and after them glTF's default.
std::vector<Material> read_materials(Container& container, const std::vector<tinygltf::Sampler>& samplers);

}  // namespace limn::gltf
