#include "geometry/normals.h"

#include <numeric>
#include <span>

#include "geometry/topology.h"

namespace limn {
namespace {

vec3 unit(const vec3& v) { return normalize_or(v, vec3(0)); }

/// Within 0.00007 radians, which is plenty for a weight (Abramowitz and Stegun 4.4.45).
float quick_acos(float cosine) {
  const float x = std::abs(cosine) < 1 ? std::abs(cosine) : 1;
  const float angle = std::sqrt(1 - x) * (1.5707288F + x * (-0.2121144F + x * (0.0742610F - 0.0187293F * x)));
  return float(pi / 2) - std::copysign(float(pi / 2) - angle, cosine);
}

float angle_between(const vec3& a, const vec3& b) { return quick_acos(glm::dot(unit(a), unit(b))); }

/// The two edges that leave a corner, which is counted as 3 * face + i.
std::pair<vec3, vec3> edges_at(const Mesh& mesh, size_t corner) {
  const uvec3& face = mesh.faces[corner / 3];
  const auto at = [&](size_t step) { return mesh.positions[face[int((corner + step) % 3)]]; };
  return {at(1) - at(0), at(2) - at(0)};
}

std::span<uint32_t> corners_of(Mesh& mesh) { return {&mesh.faces[0].x, mesh.faces.size() * 3}; }

/// For each vertex, a number that it shares with those at the same position.
std::vector<uint32_t> places_of(const std::vector<vec3>& positions) {
  std::vector<vec3> distinct;
  PositionWelder welder(distinct, positions.size());
  std::vector<uint32_t> places(positions.size());
  for (size_t i = 0; i < positions.size(); ++i) {
    welder.prefetch(positions[std::min(i + 16, positions.size() - 1)]);
    places[i] = welder.index_of(positions[i]);
  }
  return places;
}

/// Makes the normal at each place the mean of its faces', weighted by their angles there.
class Smoother {
 public:
  Smoother(Mesh& mesh, double crease_degrees)
      : mesh_(mesh), crease_(glm::radians(crease_degrees)), places_(places_of(mesh.positions)) {}

  void run() {
    find_face_normals();
    const std::vector<vec3> means = mean_normals();
    mesh_.normals.resize(places_.size());
    std::ranges::transform(places_, mesh_.normals.begin(), [&](uint32_t place) { return means[place]; });
    const Fans fans = creased_fans(means);
    for (size_t place = 0; place + 1 < fans.starts.size(); ++place) {
      const size_t count = fans.starts[place + 1] - fans.starts[place];
      if (count > 0) split_fan({&fans.corners[fans.starts[place]], count});
    }
    if (copied_.empty()) return;
    std::vector<uint32_t> sources = counting(places_.size());
    sources.insert(sources.end(), copied_.begin(), copied_.end());
    std::vector<vec3> normals = std::exchange(mesh_.normals, {});
    gather_vertices(mesh_, sources);
    mesh_.normals = std::move(normals);
  }

 private:
  /// The corners at place p are `corners[starts[p]]` up to `starts[p + 1]`.
  struct Fans {
    std::vector<uint32_t> starts;
    std::vector<uint32_t> corners;
  };

  void find_face_normals() {
    face_normals_.reserve(mesh_.faces.size());
    for (const uvec3& face : mesh_.faces) {
      const vec3 corner = mesh_.positions[face.x];
      const dvec3 area = glm::cross(dvec3(mesh_.positions[face.y] - corner), dvec3(mesh_.positions[face.z] - corner));
      face_normals_.emplace_back(area * (1 / std::sqrt(glm::dot(area, area) + 1e-300)));
    }
  }

  [[nodiscard]] std::vector<vec3> mean_normals() const {
    std::vector<vec3> means(places_.size(), vec3(0));
    // Each step is a loop of its own over a few faces, which the compiler can vectorise.
    constexpr size_t batch = 256;
    std::array<float, 3 * batch> dots{};
    std::array<float, 3 * batch> squares_after{};
    std::array<float, 3 * batch> squares_before{};
    std::array<float, 3 * batch> angles{};
    for (size_t first = 0; first < mesh_.faces.size(); first += batch) {
      const std::span faces(&mesh_.faces[first], std::min(batch, mesh_.faces.size() - first));
      for (size_t i = 0; i < faces.size(); ++i) {
        const auto at = [&](int corner) { return mesh_.positions[faces[i][corner]]; };
        const std::array edges = {at(1) - at(0), at(2) - at(1), at(0) - at(2)};
        for (size_t corner = 0; corner < 3; ++corner) {
          dots[3 * i + corner] = -glm::dot(edges[corner], edges[(corner + 2) % 3]);
          squares_after[3 * i + corner] = squares_before[3 * i + (corner + 1) % 3] =
              glm::dot(edges[corner], edges[corner]);
        }
      }
      for (size_t i = 0; i < angles.size(); ++i)
        angles[i] = quick_acos(dots[i] / (std::sqrt(squares_after[i]) * std::sqrt(squares_before[i])));
      for (size_t i = 0; i < faces.size(); ++i) {
        for (int corner = 0; corner < 3; ++corner)
          means[places_[faces[i][corner]]] += face_normals_[first + i] * angles[3 * i + corner];
      }
    }
    std::ranges::transform(means, means.begin(), unit);
    return means;
  }

  /// Faces that all lie within half the crease angle of their mean have no crease between them. Most places are such.
  Fans creased_fans(const std::vector<vec3>& means) {
    const auto least_cosine = float(std::cos(crease_ / 2));
    const std::span<const uint32_t> vertices = corners_of(mesh_);
    std::vector<bool> is_creased(places_.size());
    bool has_creases = false;
    for (size_t face = 0; face < mesh_.faces.size(); ++face) {
      for (int corner = 0; corner < 3; ++corner) {
        const uint32_t place = places_[mesh_.faces[face][corner]];
        const vec3& normal = face_normals_[face];
        if (glm::dot(normal, means[place]) < least_cosine && normal != vec3(0)) is_creased[place] = has_creases = true;
      }
    }
    Fans fans{.starts = std::vector<uint32_t>(places_.size() + 2), .corners = {}};
    std::vector<uint32_t> creased;
    for (uint32_t corner = 0; has_creases && corner < vertices.size(); ++corner) {
      if (!is_creased[places_[vertices[corner]]]) continue;
      creased.push_back(corner);
      ++fans.starts[places_[vertices[corner]] + 2];
    }
    std::partial_sum(fans.starts.begin(), fans.starts.end(), fans.starts.begin());
    fans.corners.resize(creased.size());
    for (const uint32_t corner : creased) fans.corners[fans.starts[places_[vertices[corner]] + 1]++] = corner;
    fans.starts.pop_back();
    return fans;
  }

  /// Gives each corner the mean of the faces that no crease parts from its own, on a copy of its vertex if need be.
  void split_fan(std::span<const uint32_t> fan) {
    const auto least_cosine = float(std::cos(crease_));
    const size_t stride = fan.size() / 256 + 1;  // keeps a huge fan from taking quadratic time
    around_.clear();
    for (size_t i = 0; i < fan.size(); i += stride) {
      const auto [a, b] = edges_at(mesh_, fan[i]);
      around_.emplace_back(face_normals_[fan[i] / 3], angle_between(a, b));
    }
    for (const uint32_t corner : fan) {
      const vec3 own = face_normals_[corner / 3];
      vec3 sum(0);
      for (const vec4& other : around_) {
        if (glm::dot(own, vec3(other)) >= least_cosine) sum += vec3(other) * other.w;
      }
      uint32_t& vertex = corners_of(mesh_)[corner];
      vertex = vertex_with(vertex, normalize_or(sum, own));
    }
  }

  uint32_t vertex_with(uint32_t original, const vec3& normal) {
    if (!is_taken_[original]) {
      is_taken_[original] = true;
      mesh_.normals[original] = normal;
    }
    if (mesh_.normals[original] == normal) return original;
    constexpr size_t most_compared = 8;  // its copies are among the latest
    for (size_t copy = copied_.size() - std::min(copied_.size(), most_compared); copy < copied_.size(); ++copy) {
      if (copied_[copy] == original && mesh_.normals[places_.size() + copy] == normal)
        return uint32_t(places_.size() + copy);
    }
    copied_.push_back(original);
    mesh_.positions.push_back(mesh_.positions[original]);  // later fans measure their faces through it
    mesh_.normals.push_back(normal);
    return uint32_t(mesh_.normals.size() - 1);
  }

  Mesh& mesh_;
  double crease_;
  std::vector<uint32_t> places_;
  std::vector<vec3> face_normals_;
  std::vector<vec4> around_;  // a fan's face normals and corner angles
  std::vector<bool> is_taken_ = std::vector<bool>(places_.size());
  std::vector<uint32_t> copied_;  // the original of each vertex that is added
};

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
  Smoother(mesh, crease_degrees).run();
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
