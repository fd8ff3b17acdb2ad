#include "scene/mesh.h"

#include <span>

#include "base/caps.h"
#include "base/error.h"
#include "base/hash.h"

namespace limn {
namespace {

std::span<const uvec3> cluster_of(const Mesh& mesh, size_t cluster) {
  const size_t first = cluster * Mesh::cluster_faces;
  return std::span(mesh.faces).subspan(first, std::min(Mesh::cluster_faces, mesh.faces.size() - first));
}

}  // namespace

MeshRef seal(Mesh mesh) {
  for (const vec3& position : mesh.positions) {
    if (!glm::all(glm::lessThan(glm::abs(position), vec3(float(limits::magnitude))))) {
      bad_input("vertex {} is not a number, or lies further out than {}", &position - mesh.positions.data(),
                limits::magnitude);
    }
  }
  mesh.serial = next_serial();
  mesh.bounds = {};
  mesh.clusters.resize((mesh.faces.size() + Mesh::cluster_faces - 1) / Mesh::cluster_faces);
  for (size_t cluster = 0; cluster < mesh.clusters.size(); ++cluster) {
    vec3 low(infinity);
    vec3 high(-infinity);
    for (const uvec3& face : cluster_of(mesh, cluster)) {
      const vec3 a = mesh.positions[face.x];
      const vec3 b = mesh.positions[face.y];
      const vec3 c = mesh.positions[face.z];
      low = glm::min(glm::min(low, a), glm::min(b, c));
      high = glm::max(glm::max(high, a), glm::max(b, c));
    }
    mesh.clusters[cluster] = {low, high};
    mesh.bounds.add(mesh.clusters[cluster]);
  }
  return std::make_shared<const Mesh>(std::move(mesh));
}

void gather_vertices(Mesh& mesh, const std::vector<uint32_t>& sources) {
  const auto gather_one = [&]<class Value>(std::vector<Value>& values) {
    if (values.empty()) return;
    std::vector<Value> gathered(sources.size());
    std::ranges::transform(sources, gathered.begin(), [&](uint32_t source) { return values[source]; });
    values = std::move(gathered);
  };
  const auto gather = [&](auto&... attributes) { (gather_one(attributes), ...); };
  gather(mesh.positions, mesh.normals, mesh.tangents, mesh.colors);
  for (auto& set : mesh.uvs) gather(set);
  for (Influences& set : mesh.influences) gather(set.joints, set.weights);
  for (MorphTarget& target : mesh.targets) gather(target.positions, target.normals, target.tangents);
}

std::vector<vec3> mean_face_normals(const Mesh& mesh) {
  std::vector<dvec3> sums(mesh.positions.size(), dvec3(0));
  for (const uvec3& face : mesh.faces) {
    const dvec3 origin = mesh.positions[face.x];
    const dvec3 area = glm::cross(dvec3(mesh.positions[face.y]) - origin, dvec3(mesh.positions[face.z]) - origin);
    for (int corner = 0; corner < 3; ++corner) sums[face[corner]] += area;
  }
  std::vector<vec3> normals(sums.size());
  std::ranges::transform(sums, normals.begin(), [](const dvec3& sum) { return normalize_or(sum, dvec3(0)); });
  return normals;
}

double reach(const Mesh& mesh, const dvec3& direction, double floor) {
  const auto bound = [&](const Box& box) { return box.reach(direction); };
  const auto visit = [&](size_t cluster) {
    if (bound(mesh.clusters[cluster]) <= floor) return;
    for (const uvec3& face : cluster_of(mesh, cluster)) {
      for (int i = 0; i < 3; ++i) floor = std::max(floor, glm::dot(direction, dvec3(mesh.positions[face[i]])));
    }
  };
  if (mesh.clusters.empty() || bound(mesh.bounds) <= floor) return floor;
  // The most promising cluster goes first, and rules out most of the others.
  visit(std::ranges::max_element(mesh.clusters, {}, bound) - mesh.clusters.begin());
  for (size_t cluster = 0; cluster < mesh.clusters.size(); ++cluster) visit(cluster);
  return floor;
}

}  // namespace limn
