#include "scene/deform.h"

namespace limn {
namespace {

template <class Value>
void add_offsets(std::vector<Value>& values, const std::vector<vec3>& offsets, float weight) {
  for (size_t i = 0; i < std::min(values.size(), offsets.size()); ++i) {
    for (int axis = 0; axis < 3; ++axis) values[i][axis] += offsets[i][axis] * weight;
  }
}

void skin(Mesh& mesh, const std::vector<Influences>& influences, std::span<const mat4> joints) {
  for (size_t i = 0; i < mesh.positions.size(); ++i) {
    mat4 matrix(0);
    for (const Influences& set : influences) {
      for (int k = 0; k < 4; ++k) {
        if (set.weights[i][k] != 0) matrix += joints[set.joints[i][k]] * set.weights[i][k];
      }
    }
    const float total = matrix[3].w;
    if (total == 0) continue;
    matrix /= total;  // exporters' weights often miss a sum of one
    mesh.positions[i] = matrix * vec4(mesh.positions[i], 1);
    if (!mesh.normals.empty()) mesh.normals[i] = normal_matrix(mat3(matrix)) * mesh.normals[i];
    if (!mesh.tangents.empty()) mesh.tangents[i] = vec4(mat3(matrix) * vec3(mesh.tangents[i]), mesh.tangents[i].w);
  }
}

}  // namespace

Mesh drawn_copy(const Mesh& mesh) {
  Mesh copy;
  copy.topology = mesh.topology;
  copy.solid = mesh.solid;
  copy.faces = mesh.faces;
  copy.positions = mesh.positions;
  copy.normals = mesh.normals;
  copy.tangents = mesh.tangents;
  copy.colors = mesh.colors;
  copy.uvs = mesh.uvs;
  return copy;
}

MeshRef deformed(const MeshRef& mesh, std::span<const double> weights, std::span<const mat4> joints) {
  weights = weights.first(std::min(weights.size(), mesh->targets.size()));
  const bool skinned = !joints.empty() && !mesh->influences.empty();
  if (!skinned && std::ranges::all_of(weights, [](double weight) { return weight == 0; })) return mesh;

  Mesh posed = drawn_copy(*mesh);
  for (size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] == 0) continue;
    add_offsets(posed.positions, mesh->targets[i].positions, float(weights[i]));
    add_offsets(posed.normals, mesh->targets[i].normals, float(weights[i]));
    add_offsets(posed.tangents, mesh->targets[i].tangents, float(weights[i]));
  }
  if (skinned) skin(posed, mesh->influences, joints);
  return seal(std::move(posed));
}

}  // namespace limn
