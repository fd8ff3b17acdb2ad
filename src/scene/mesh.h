#pragma once

#include <memory>
#include <vector>

#include "base/maths.h"

namespace limn {

enum class Topology { Triangles, Lines, Points };

/// Up to four joints for each vertex. A mesh may have any number of these sets.
struct Influences {
  std::vector<uvec4> joints;
  std::vector<vec4> weights;
};

/// Offsets for each vertex. Any of them may be empty.
struct MorphTarget {
  std::vector<vec3> positions;
  std::vector<vec3> normals;
  std::vector<vec3> tangents;
};

/// Every attribute is empty or as long as `positions`. Triangles without normals are shaded flat.
struct Mesh {
  static constexpr size_t cluster_faces = 256;

  Topology topology = Topology::Triangles;
  bool solid = false;        // known to be closed
  std::vector<uvec3> faces;  // a line repeats its second vertex, and a point its only one
  std::vector<vec3> positions;
  std::vector<vec3> normals;
  std::vector<vec4> tangents;
  std::vector<vec4> colors;
  std::vector<std::vector<vec2>> uvs;
  std::vector<Influences> influences;
  std::vector<MorphTarget> targets;

  // Set by `seal`.
  uint64_t serial = 0;
  Box bounds;
  std::vector<Box> clusters;  // around each run of `cluster_faces` faces
};

using MeshRef = std::shared_ptr<const Mesh>;

/// Measures a finished mesh and makes it shareable. Fails if a position is not a usable number.
MeshRef seal(Mesh mesh);

/// Makes vertex i a copy of the old vertex `sources[i]`, in every attribute. The faces are the caller's business.
void gather_vertices(Mesh& mesh, const std::vector<uint32_t>& sources);

/// For each vertex, the unit mean of the normals of the triangles that use it.
std::vector<vec3> mean_face_normals(const Mesh& mesh);

/// The largest dot product of `direction` with a vertex, or `floor` if that is larger.
double reach(const Mesh& mesh, const dvec3& direction, double floor);

}  // namespace limn
