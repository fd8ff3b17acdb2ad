#include "load/gltf/meshes.h"

#include <set>

#include "geometry/normals.h"
#include "geometry/topology.h"
#include "load/face_losses.h"
#include "load/gltf/draco.h"

namespace limn::gltf {
namespace {

using Attributes = std::map<std::string, int>;

/// If the indices use only part of the vertices, as where many primitives share one buffer, lists those and
/// renumbers the indices to match. Otherwise returns nothing.
std::vector<uint32_t> select_vertices(std::vector<uint32_t>& indices, size_t vertex_count) {
  const auto [low, high] = std::ranges::minmax(indices);
  std::vector<uint32_t> used;
  if (high - low < indices.size()) {
    if (high - low + 1 > vertex_count / 2) return {};
    used = counting(high - low + 1);
    for (uint32_t& vertex : used) vertex += low;
    for (uint32_t& index : indices) index -= low;
    return used;
  }
  used = indices;
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  for (uint32_t& index : indices) index = uint32_t(std::ranges::lower_bound(used, index) - used.begin());
  return used;
}

class VertexReader {
 public:
  VertexReader(Accessors& accessors, size_t count, std::vector<uint32_t> only)
      : accessors_(accessors), count_(count), only_(std::move(only)) {}

  template <class Element>
  bool read(const Attributes& attributes, const std::string& name, std::vector<Element>& values) {
    const auto found = attributes.find(name);
    if (found == attributes.end()) return false;
    if (accessors_.count(found->second) != count_) {
      accessors_.field(found->second)
          .fail("{} has {} elements, but POSITION has {}", name, accessors_.count(found->second), count_);
    }
    values = accessors_.read<Element>(found->second, only_);
    return true;
  }

  void read(const tinygltf::Primitive& primitive, Mesh& mesh) {
    const Attributes& attributes = primitive.attributes;
    read(attributes, "POSITION", mesh.positions);
    if (read(attributes, "NORMAL", mesh.normals)) read(attributes, "TANGENT", mesh.tangents);
    read(attributes, "COLOR_0", mesh.colors);
    for (std::vector<vec2> set; read(attributes, fmt::format("TEXCOORD_{}", mesh.uvs.size()), set);)
      mesh.uvs.push_back(set);
    for (Influences set; read(attributes, fmt::format("JOINTS_{}", mesh.influences.size()), set.joints) &&
                         read(attributes, fmt::format("WEIGHTS_{}", mesh.influences.size()), set.weights);) {
      mesh.influences.push_back(set);
    }
    for (const Attributes& offsets : primitive.targets) {
      MorphTarget& target = mesh.targets.emplace_back();
      read(offsets, "POSITION", target.positions);
      read(offsets, "NORMAL", target.normals);
      read(offsets, "TANGENT", target.tangents);
    }
  }

 private:
  Accessors& accessors_;
  size_t count_;
  std::vector<uint32_t> only_;
};

MeshRef read_mesh(Field field, const tinygltf::Primitive& primitive, int tangent_uvs, Container& container,
                  Accessors& accessors, FaceLosses& losses) {
  if (const Field draco = field.path("extensions/KHR_draco_mesh_compression"))
    decode_draco(draco, primitive, container, accessors);
  const size_t vertex_count = accessors.count(primitive.attributes.at("POSITION"));
  std::vector<uint32_t> indices;
  std::vector<uint32_t> only;
  if (primitive.indices >= 0) {
    indices = accessors.read<uint32_t>(primitive.indices);
    if (indices.empty()) return seal({});
    const uint32_t highest = std::ranges::max(indices);
    if (highest >= vertex_count)
      field["indices"].fail("index {} is past the primitive's {} vertices", highest, vertex_count);
    only = select_vertices(indices, vertex_count);
  }
  Mesh mesh;
  VertexReader(accessors, vertex_count, std::move(only)).read(primitive, mesh);
  assemble(mesh, PrimitiveMode(primitive.mode), primitive.indices >= 0 ? indices : counting(vertex_count));
  losses.clean(mesh);
  if (tangent_uvs >= 0 && mesh.tangents.empty()) {
    add_tangents(mesh, tangent_uvs);
  } else if (mesh.topology == Topology::Triangles && mesh.positions.size() >= 3 * mesh.faces.size()) {
    weld(mesh);  // the renderer shades a pixel once only where its triangles share vertices
  }
  return field.blame([&] { return seal(std::move(mesh)); });
}

/// The UV set that tangents should follow, or -1 if the material needs none.
int uvs_for_tangents(const Material& material) {
  for (const Map map : {Map::Normal, Map::ClearcoatNormal, Map::Anisotropy}) {
    if (material.has(map)) return material.maps.at(map).uv_set;
  }
  return material.anisotropy > 0 ? 0 : -1;
}

void check_joints(const Model& model, Field root) {
  std::map<const Mesh*, size_t> joints_needed;
  for (const Node& node : model.rest.nodes) {
    if (node.mesh < 0 || node.skin < 0) continue;
    for (const Primitive& primitive : model.meshes[node.mesh]) {
      const auto [needed, unseen] = joints_needed.try_emplace(primitive.mesh.get());
      for (const Influences& set : primitive.mesh->influences) {
        for (size_t i = 0; unseen && i < set.joints.size() * 4; ++i) {
          if (set.weights[i / 4][int(i % 4)] != 0)
            needed->second = std::max(needed->second, size_t(set.joints[i / 4][int(i % 4)]) + 1);
        }
      }
      const size_t joints = model.skins[node.skin].joints.size();
      if (needed->second > joints) {
        root["skins"].item(node.skin).fail("mesh {} uses joint {}, but this skin has {}", node.mesh, needed->second - 1,
                                           joints);
      }
    }
  }
}

}  // namespace

void read_meshes(Model& model, const tinygltf::Model& structure, Container& container, Accessors& accessors) {
  std::set<int> wanted;
  for (const Node& node : model.rest.nodes) {
    if (node.in_scene && node.mesh >= 0) wanted.insert(node.mesh);
  }
  const std::vector<Material>& materials = model.rest.materials;
  const size_t default_material = materials.size() - 1;
  std::map<std::tuple<Attributes, std::vector<Attributes>, int, int, int>, MeshRef> shared;
  FaceLosses losses;
  model.meshes.resize(structure.meshes.size());
  for (const int index : wanted) {
    const std::vector<tinygltf::Primitive>& sources = structure.meshes[index].primitives;
    for (size_t i = 0; i < sources.size(); ++i) {
      const tinygltf::Primitive& source = sources[i];
      if (!source.attributes.contains("POSITION")) continue;  // as the specification says
      const Field field = container.root()["meshes"].item(index)["primitives"].item(i);
      Primitive primitive{nullptr, source.material < 0 ? default_material : source.material, {}};
      int tangent_uvs = uvs_for_tangents(materials[primitive.material]);
      for (const Field mapping : field.path("extensions/KHR_materials_variants/mappings").items()) {
        const int material = mapping.required("material").index(default_material, "materials");
        if (tangent_uvs < 0) tangent_uvs = uvs_for_tangents(materials[material]);
        for (const Field variant : mapping.required("variants").items()) {
          primitive.variants[model.variants[variant.index(model.variants.size(), "variants")]] = material;
        }
      }
      MeshRef& mesh = shared[{source.attributes, source.targets, source.indices, source.mode, tangent_uvs}];
      if (!mesh) mesh = read_mesh(field, source, tangent_uvs, container, accessors, losses);
      primitive.mesh = mesh;
      model.meshes[index].push_back(std::move(primitive));
    }
  }
  container.root()["meshes"].blame([&] { losses.report(container.companions()); });
  check_joints(model, container.root());
}

}  // namespace limn::gltf
