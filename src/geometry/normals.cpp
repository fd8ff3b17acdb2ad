#include "geometry/normals.h"

#include <meshoptimizer.h>

#include <numeric>
#include <span>

#include "geometry/topology.h"

namespace limn {
namespace {

vec3 unit(const vec3& v) { return normalize_or(v, vec3(0)); }

float angle_between(const vec3& a, const vec3& b) {
  return std::acos(std::clamp(glm::dot(unit(a), unit(b)), -1.0F, 1.0F));
}

/// The two edges that leave a corner, which is counted as 3 * face + i.
std::pair<vec3, vec3> edges_at(const Mesh& mesh, size_t corner) {
  const uvec3& face = mesh.faces[corner / 3];
  const auto at = [&](size_t step) { return mesh.positions[face[int((corner + step) % 3)]]; };
  return {at(1) - at(0), at(2) - at(0)};
}

std::span<uint32_t> corners_of(Mesh& mesh) { return {&mesh.faces[0].x, mesh.faces.size() * 3}; }

/// The corners at each distinct position: those of position p are `corners[starts[p]]` up to `starts[p + 1]`.
struct Fans {
  std::vector<uint32_t> starts;
  std::vector<uint32_t> corners;
};

Fans find_fans(const std::vector<vec3>& positions, std::span<const uint32_t> vertices) {
  std::vector<uint32_t> place(positions.size());
  const size_t places = meshopt_generateVertexRemap(place.data(), vertices.data(), vertices.size(), positions.data(),
                                                    positions.size(), sizeof(vec3));
  Fans fans{std::vector<uint32_t>(places + 2), std::vector<uint32_t>(vertices.size())};
  for (const uint32_t vertex : vertices) ++fans.starts[place[vertex] + 2];
  std::partial_sum(fans.starts.begin(), fans.starts.end(), fans.starts.begin());
  for (uint32_t corner = 0; corner < vertices.size(); ++corner)
    fans.corners[fans.starts[place[vertices[corner]] + 1]++] = corner;
  fans.starts.pop_back();
  return fans;
}

/// Gives each corner a vertex with its value, copying a vertex whose corners disagree. Returns the vertices' values.
template <class Value>
std::vector<Value> split_vertices(Mesh& mesh, const std::vector<Value>& corner_values) {
  constexpr uint32_t none = ~0U;
  constexpr int most_compared = 8;
  std::vector<uint32_t> latest(mesh.positions.size(), none);
  std::vector<uint32_t> earlier;
  std::vector<uint32_t> sources;
  std::vector<Value> values;
  const std::span<uint32_t> vertices = corners_of(mesh);
  for (size_t corner = 0; corner < vertices.size(); ++corner) {
    uint32_t copy = latest[vertices[corner]];
    for (int tries = 0; copy != none && values[copy] != corner_values[corner]; ++tries) {
      copy = tries < most_compared ? earlier[copy] : none;
    }
    if (copy == none) {
      copy = uint32_t(values.size());
      earlier.push_back(std::exchange(latest[vertices[corner]], copy));
      sources.push_back(vertices[corner]);
      values.push_back(corner_values[corner]);
    }
    vertices[corner] = copy;
  }
  gather_vertices(mesh, sources);
  return values;
}

}  // namespace

void add_normals(Mesh& mesh, double crease_degrees) {
  if (mesh.topology != Topology::Triangles || mesh.faces.empty()) return;
  mesh.normals.clear();
  for (vec3& position : mesh.positions) position += 0.0F;  // -0 and 0 are one place
  std::vector<vec3> face_normals(mesh.faces.size());
  for (size_t face = 0; face < mesh.faces.size(); ++face) {
    const auto [a, b] = edges_at(mesh, 3 * face);
    face_normals[face] = normalize_or(glm::cross(dvec3(a), dvec3(b)), dvec3(0));
  }
  const auto least_cosine = float(std::cos(glm::radians(crease_degrees)));
  const Fans fans = find_fans(mesh.positions, corners_of(mesh));
  std::vector<vec3> normals(fans.corners.size());
  std::vector<vec4> around;  // face normal and corner angle
  for (size_t place = 0; place + 1 < fans.starts.size(); ++place) {
    const std::span fan(&fans.corners[fans.starts[place]], fans.starts[place + 1] - fans.starts[place]);
    const size_t stride = fan.size() / 256 + 1;  // keeps a huge fan from taking quadratic time
    around.clear();
    for (size_t i = 0; i < fan.size(); i += stride) {
      const auto [a, b] = edges_at(mesh, fan[i]);
      around.emplace_back(face_normals[fan[i] / 3], angle_between(a, b));
    }
    for (const uint32_t corner : fan) {
      const vec3 own = face_normals[corner / 3];
      vec3 sum(0);
      for (const vec4& other : around) {
        if (glm::dot(own, vec3(other)) >= least_cosine) sum += vec3(other) * other.w;
      }
      normals[corner] = normalize_or(sum, own);
    }
  }
  mesh.normals = split_vertices(mesh, normals);
}

void add_tangents(Mesh& mesh, size_t uv_set) {
  if (mesh.topology != Topology::Triangles || mesh.faces.empty() || mesh.normals.empty() || uv_set >= mesh.uvs.size())
    return;
  mesh.tangents.clear();
  weld(mesh);  // MikkTSpace sums over vertices that are alike, whatever their indices

  const std::span<const uint32_t> vertices = corners_of(mesh);
  std::vector<vec3> sums(mesh.positions.size() * 2, vec3(0));  // for each vertex, right-handed and then left-handed
  std::vector<size_t> slots(vertices.size());
  for (size_t face = 0; face < mesh.faces.size(); ++face) {
    const auto [edge1, edge2] = edges_at(mesh, 3 * face);
    const auto uv = [&](int corner) { return mesh.uvs[uv_set][mesh.faces[face][corner]]; };
    const vec2 step1 = uv(1) - uv(0);
    const vec2 step2 = uv(2) - uv(0);
    const float area = step1.x * step2.y - step1.y * step2.x;
    const vec3 along_u = (edge1 * step2.y - edge2 * step1.y) * glm::sign(area);
    for (size_t corner = 3 * face; corner < 3 * face + 3; ++corner) {
      const vec3 normal = unit(mesh.normals[vertices[corner]]);
      const auto flattened = [&](const vec3& v) { return v - normal * glm::dot(normal, v); };
      const auto [a, b] = edges_at(mesh, corner);
      slots[corner] = size_t{2} * vertices[corner] + (area > 0 ? 1 : 0);  // v runs down, and a normal map's y up
      sums[slots[corner]] += unit(flattened(along_u)) * angle_between(flattened(a), flattened(b));
    }
  }
  std::vector<vec4> tangents(vertices.size());
  for (size_t corner = 0; corner < vertices.size(); ++corner) {
    const size_t slot = sums[slots[corner]] == vec3(0) ? slots[corner] ^ 1 : slots[corner];
    tangents[corner] = vec4(normalize_or(sums[slot], vec3(1, 0, 0)), slot % 2 == 0 ? 1 : -1);
  }
  mesh.tangents = split_vertices(mesh, tangents);
}

}  // namespace limn
