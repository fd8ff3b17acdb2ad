#pragma once

#include "scene/model.h"

namespace limn {

/// Fails if the instances of a model, whose files have `bytes` in all, would take unreasonably long to draw.
void check_instancing(const std::shared_ptr<const Model>& model, size_t bytes);

/// Of all its different textures together.
double count_texels(const Model& model);

/// Fails if a compressed file of so many bytes asks for an unreasonable number of vertices, indices and keys.
void check_elements(size_t elements, size_t bytes);

}  // namespace limn
