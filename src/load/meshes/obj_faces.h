#pragma once

#include "scene/mesh.h"

namespace limn::obj {

/// Indices from 0, or -1 for none.
struct Corner {
  int32_t position = -1;
  int32_t uv = -1;
  int32_t normal = -1;
};

/// Faces that share a node, a material and a topology.
struct Faces {
  std::vector<Corner> corners;
  std::vector<uint32_t> sizes;  // how many corners each face has
};

/// The lists that corners point into.
struct Vertices {
  std::vector<vec3> positions;
  std::vector<vec4> colors;
  std::vector<vec3> normals;
  std::vector<vec2> uvs;
};

/// Makes meshes in which corners with the same indices share a vertex.
class Indexer {
 public:
  /// `vertices` must outlive it.
  explicit Indexer(const Vertices& vertices) : vertices_(vertices), latest_(vertices.positions.size(), none) {}

  /// Fails if a corner points past a list.
  void check(const Faces& faces) const;
  /// The faces must have been checked.
  Mesh mesh_of(const Faces& faces, Topology topology);

 private:
  static constexpr uint32_t none = ~0U;

  const Vertices& vertices_;
  std::vector<uint32_t> latest_;  // for each position, the last vertex that was made of it
};

/// Takes out of each list the polygons that lie exactly on another of opposite winding, and returns them list by list.
std::vector<Faces> take_twins(const std::vector<Faces*>& lists, const std::vector<vec3>& positions);

}  // namespace limn::obj
