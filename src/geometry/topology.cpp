#include "geometry/topology.h"

#include <meshoptimizer.h>

#include <numeric>

namespace limn {

void assemble(Mesh& mesh, PrimitiveMode mode, const std::vector<uint32_t>& indices) {
  const size_t count = indices.size();
  const auto build = [&](Topology topology, size_t span, size_t step, const auto& face) {
    mesh.topology = topology;
    mesh.faces.resize(count < span ? 0 : (count - span) / step + 1);
    for (size_t i = 0; i < mesh.faces.size(); ++i) mesh.faces[i] = face(&indices[i * step], i);
  };
  const auto line = [](const uint32_t* at, size_t) { return uvec3(at[0], at[1], at[1]); };
  switch (mode) {
    case PrimitiveMode::Points: return build(Topology::Points, 1, 1, [](auto at, size_t) { return uvec3(at[0]); });
    case PrimitiveMode::Lines: return build(Topology::Lines, 2, 2, line);
    case PrimitiveMode::LineStrip: return build(Topology::Lines, 2, 1, line);
    case PrimitiveMode::LineLoop:
      build(Topology::Lines, 2, 1, line);
      if (count > 2) mesh.faces.emplace_back(indices.back(), indices[0], indices[0]);
      return;
    case PrimitiveMode::Triangles:
      return build(Topology::Triangles, 3, 3, [](auto at, size_t) { return uvec3(at[0], at[1], at[2]); });
    case PrimitiveMode::TriangleStrip:
      return build(Topology::Triangles, 3, 1,
                   [](auto at, size_t i) { return uvec3(at[0], at[1 + i % 2], at[2 - i % 2]); });
    case PrimitiveMode::TriangleFan:
      return build(Topology::Triangles, 3, 1, [&](auto at, size_t) { return uvec3(at[1], at[2], indices[0]); });
  }
}

std::vector<uint32_t> counting(size_t count) {
  std::vector<uint32_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

void weld(Mesh& mesh) {
  std::vector<meshopt_Stream> streams;
  const auto compare = [&](const auto& values) {
    if (!values.empty()) streams.push_back({values.data(), sizeof values[0], sizeof values[0]});
  };
  compare(mesh.positions);
  compare(mesh.normals);
  compare(mesh.tangents);
  compare(mesh.colors);
  for (const auto& set : mesh.uvs) compare(set);
  for (const Influences& set : mesh.influences) {
    compare(set.joints);
    compare(set.weights);
  }
  constexpr size_t most_streams = 16;  // meshoptimizer's limit
  if (mesh.faces.empty() || !mesh.targets.empty() || streams.size() > most_streams) return;

  std::vector<uint32_t> remap(mesh.positions.size());
  std::vector<uint32_t> sources(meshopt_generateVertexRemapMulti(remap.data(), &mesh.faces[0].x, mesh.faces.size() * 3,
                                                                 remap.size(), streams.data(), streams.size()));
  for (uvec3& face : mesh.faces) {
    for (int corner = 0; corner < 3; ++corner) {
      sources[remap[face[corner]]] = face[corner];
      face[corner] = remap[face[corner]];
    }
  }
  gather_vertices(mesh, sources);
}

PositionWelder::PositionWelder(std::vector<vec3>& positions, size_t expected)
    : positions_(positions),
      slots_(std::bit_ceil(3 * expected + 64), none),
      shift_(64 - std::countr_zero(slots_.size())) {
  positions_.reserve(expected + expected / 8);
}

void PositionWelder::grow() {
  slots_.assign(2 * slots_.size(), none);
  --shift_;
  for (uint32_t index = 0; index < positions_.size(); ++index) slot_of(positions_[index]) = index;
}

void append(Mesh& mesh, const Mesh& part) {
  for (const uvec3& face : part.faces) mesh.faces.push_back(face + uint32_t(mesh.positions.size()));
  const auto extend = [](auto& values, const auto& more) { values.insert(values.end(), more.begin(), more.end()); };
  extend(mesh.positions, part.positions);
  extend(mesh.normals, part.normals);
  mesh.uvs.resize(std::max(mesh.uvs.size(), part.uvs.size()));
  for (size_t set = 0; set < part.uvs.size(); ++set) extend(mesh.uvs[set], part.uvs[set]);
}

void centre(Mesh& mesh) {
  Box box;
  for (const vec3& position : mesh.positions) box.add(position);
  for (vec3& position : mesh.positions) position -= box.centre();
}

}  // namespace limn
