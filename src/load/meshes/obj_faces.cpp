#include "load/meshes/obj_faces.h"

#include "base/hash.h"
#include "load/meshes/model_builder.h"

namespace limn::obj {
namespace {

/// Empty unless some corner has such a value, and the file has any.
template <class Value>
std::vector<Value> gathered(const std::vector<Corner>& corners, int32_t Corner::*index,
                            const std::vector<Value>& values) {
  if (values.empty() || std::ranges::count(corners, -1, index) == ptrdiff_t(corners.size())) return {};
  std::vector<Value> result(corners.size());
  std::ranges::transform(corners, result.begin(),
                         [&](const Corner& corner) { return corner.*index < 0 ? Value(0) : values[corner.*index]; });
  return result;
}

template <class Visit>
void each_face(const Faces& faces, const Visit& visit) {
  const Corner* first = faces.corners.data();
  for (const uint32_t size : faces.sizes) visit(std::span(std::exchange(first, first + size), size));
}

/// The same for any corner that the polygon starts at, and another for the other direction.
uint64_t loop_hash(std::span<const Corner> corners, const std::vector<vec3>& positions, bool is_reversed) {
  uint64_t sum = 0;
  for (size_t i = 0; i < corners.size(); ++i) {
    std::array edge = {positions[corners[i].position] + 0.0F,
                       positions[corners[(i + 1) % corners.size()].position] + 0.0F};
    if (is_reversed) std::swap(edge[0], edge[1]);
    sum += Hash().add(edge).value();
  }
  return sum;
}

}  // namespace

void Indexer::check(const Faces& faces) const {
  const auto check_index = [](int32_t index, size_t count, const char* what) {
    if (count > 0 && index >= int64_t(count))
      bad_input("a face uses {} {}, but there are {}", what, int64_t{index} + 1, count);
  };
  for (const Corner& corner : faces.corners) {
    if (corner.position < 0) bad_input("a corner of a face names no vertex");
    check_index(corner.position, vertices_.positions.size(), "vertex");
    check_index(corner.uv, vertices_.uvs.size(), "texture vertex");
    check_index(corner.normal, vertices_.normals.size(), "normal");
  }
}

Mesh Indexer::mesh_of(const Faces& faces, Topology topology) {
  constexpr int most_compared = 8;
  std::vector<Corner> distinct;
  std::vector<uint32_t> earlier;  // the vertex of the same position before each
  std::vector<uint32_t> indices;
  indices.reserve(faces.corners.size());
  for (const Corner& corner : faces.corners) {
    uint32_t vertex = latest_[corner.position];
    for (int tries = 0;
         vertex != none && (distinct[vertex].uv != corner.uv || distinct[vertex].normal != corner.normal); ++tries)
      vertex = tries < most_compared ? earlier[vertex] : none;
    if (vertex == none) {
      vertex = uint32_t(distinct.size());
      earlier.push_back(std::exchange(latest_[corner.position], vertex));
      distinct.push_back(corner);
    }
    indices.push_back(vertex);
  }
  for (const Corner& corner : distinct) latest_[corner.position] = none;

  Mesh mesh;
  mesh.topology = topology;
  mesh.positions = gathered(distinct, &Corner::position, vertices_.positions);
  mesh.colors = gathered(distinct, &Corner::position, vertices_.colors);
  mesh.normals = gathered(distinct, &Corner::normal, vertices_.normals);
  if (std::vector<vec2> uvs = gathered(distinct, &Corner::uv, vertices_.uvs); !uvs.empty())
    mesh.uvs.push_back(std::move(uvs));
  mesh.faces.reserve(faces.sizes.size());
  each_face(faces, [&](std::span<const Corner> corners) {
    add_face(mesh, {&indices[corners.data() - faces.corners.data()], corners.size()});
  });
  return mesh;
}

std::vector<Faces> take_twins(const std::vector<Faces*>& lists, const std::vector<vec3>& positions) {
  std::vector<uint64_t> loops;
  for (const Faces* faces : lists)
    each_face(*faces, [&](std::span<const Corner> corners) { loops.push_back(loop_hash(corners, positions, false)); });
  std::ranges::sort(loops);
  std::vector<Faces> twins(lists.size());
  for (size_t i = 0; i < lists.size(); ++i) {
    Faces single;
    each_face(*lists[i], [&](std::span<const Corner> corners) {
      const bool is_twin = corners.size() > 2 && std::ranges::binary_search(loops, loop_hash(corners, positions, true));
      Faces& faces = is_twin ? twins[i] : single;
      faces.corners.insert(faces.corners.end(), corners.begin(), corners.end());
      faces.sizes.push_back(uint32_t(corners.size()));
    });
    *lists[i] = std::move(single);
  }
  return twins;
}

}  // namespace limn::obj
