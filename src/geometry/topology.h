#pragma once

#include "scene/mesh.h"

namespace limn {

/// In the order of GL and glTF.
enum class PrimitiveMode { Points, Lines, LineLoop, LineStrip, Triangles, TriangleStrip, TriangleFan };

/// Sets the mesh's topology and faces from a list of vertex indices. A last face that is not whole is dropped.
void assemble(Mesh& mesh, PrimitiveMode mode, const std::vector<uint32_t>& indices);

std::vector<uint32_t> counting(size_t count);

/// Merges vertices that are alike in every attribute, and drops those that no face uses.
void weld(Mesh& mesh);

/// Adds `part`, which must have the same attributes as what is there.
void append(Mesh& mesh, const Mesh& part);

/// Moves the mesh so that its box is centred on the origin.
void centre(Mesh& mesh);

}  // namespace limn
