#pragma once

#include "load/gltf/accessors.h"
#include "scene/model.h"

namespace limn::gltf {

/// Reads the clips, with KHR_animation_pointer. The rest of the model must be read.
std::vector<Clip> read_clips(const Model& model, Container& container, Accessors& accessors);

}  // namespace limn::gltf
