#pragma once

#include "render/resources/cached.h"

namespace limn {

struct DisplacementInputs {
  Versioned<Mesh> mesh;
  Material material;
  ShaderGlobals globals;

  bool operator==(const DisplacementInputs&) const = default;
};

/// Whether the material has a displacement map or a `vertex` function.
bool displaces(const Material& material);

/// Moves the vertices on the device. The result comes back as an ordinary mesh, so every pass and all culling follow
/// it.
void displace(Gpu& gpu, const DisplacementInputs& inputs, MeshRef& displaced);

using Displacement = Cached<DisplacementInputs, MeshRef, displace>;

}  // namespace limn
