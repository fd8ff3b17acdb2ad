#pragma once

#include "scene/mesh.h"

namespace limn {

/// Gives triangles smooth normals, with a crease wherever faces meet at more than `crease_degrees`.
void add_normals(Mesh& mesh, double crease_degrees = 35);

/// Adds tangents as MikkTSpace defines them, for a mesh with normals. Vertices on a mirror line are split.
void add_tangents(Mesh& mesh, size_t uv_set);

}  // namespace limn
