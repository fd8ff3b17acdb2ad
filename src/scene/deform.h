#pragma once

#include <span>

#include "scene/mesh.h"

namespace limn {

/// Applies morph `weights`, then the skin whose joint matrices are `joints`. Returns `mesh` if neither moves it.
MeshRef deformed(const MeshRef& mesh, std::span<const double> weights, std::span<const mat4> joints);

/// The attributes that are drawn, without the influences and targets that only posing needs.
Mesh drawn_copy(const Mesh& mesh);

}  // namespace limn
