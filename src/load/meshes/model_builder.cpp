#include "load/meshes/model_builder.h"

#include "geometry/normals.h"
#include "geometry/polygon.h"
#include "geometry/topology.h"
#include "load/meshes/classic_material.h"

namespace limn {

void LocalOrigin::choose(const dvec3& point) {
  constexpr double far = 4096;  // from here on, floats are half a thousandth apart
  is_chosen_ = std::isfinite(point.x + point.y + point.z);
  if (is_chosen_ && largest(glm::abs(point)) > far && largest(glm::abs(point)) < 1e12) origin_ = glm::round(point);
}

void add_face(Mesh& mesh, std::span<const uint32_t> corners) {
  if (corners.size() > 3) return add_polygon_face(mesh, corners);
  mesh.faces.emplace_back(corners[0], corners[corners.size() / 2], corners.back());
}

ModelBuilder::ModelBuilder(Companions& companions) : companions_(companions) { add_node(-1, ""); }

int ModelBuilder::add_node(int parent, std::string name) {
  Node& node = model.rest.nodes.emplace_back();
  node.parent = parent;
  node.name = std::move(name);
  return model.order.emplace_back(int(model.order.size()));
}

size_t ModelBuilder::add_material(Material material) {
  model.rest.materials.push_back(std::move(material));
  return model.rest.materials.size() - 1;
}

size_t ModelBuilder::default_material(const Mesh& mesh) {
  std::optional<size_t>& index = default_materials_[mesh.colors.empty() ? 0 : 1];
  if (index) return *index;
  Material material = clay_material();
  if (!mesh.colors.empty()) material.color = vec3(1);
  return index.emplace(add_material(material));
}

Primitive ModelBuilder::primitive(Mesh mesh, size_t material, const dvec3& origin) {
  losses_.clean(mesh);
  if (std::ranges::count(mesh.normals, vec3(0)) * 2 > ptrdiff_t(mesh.normals.size())) mesh.normals.clear();
  // A surface whose faces share their vertices has about half as many of those.
  if (mesh.topology == Topology::Triangles && mesh.positions.size() > mesh.faces.size()) weld(mesh);
  if (mesh.normals.empty()) add_normals(mesh);
  const auto& maps = model.rest.materials[material].maps;
  if (const auto normals = maps.find(Map::Normal); normals != maps.end()) add_tangents(mesh, normals->second.uv_set);
  return {.mesh = seal(std::move(mesh)), .material = material, .origin = origin};
}

void ModelBuilder::set_mesh(int node, std::vector<Primitive> primitives) {
  model.rest.nodes[node].mesh = int(model.meshes.size());
  model.meshes.push_back(std::move(primitives));
}

void ModelBuilder::set_unit(double metres) {
  model.unit = metres;
  model.rest.nodes[0].transform.scale = dvec3(metres);
}

Model ModelBuilder::finish() {
  losses_.report(companions_);
  return std::move(model);
}

Model ModelBuilder::of_mesh(Mesh mesh, const dvec3& origin, Companions& companions) {
  ModelBuilder builder(companions);
  const size_t material = builder.default_material(mesh);
  builder.set_mesh(0, {builder.primitive(std::move(mesh), material, origin)});
  return builder.finish();
}

}  // namespace limn
