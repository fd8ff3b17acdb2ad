#pragma once

#include "scene/mesh.h"

namespace limn {

/// The regular polyhedron with 4, 6, 8, 12 or 20 faces, whose corners lie at `radius`.
Mesh polyhedron_mesh(int faces, double radius);

}  // namespace limn
