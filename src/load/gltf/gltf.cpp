#include "load/gltf/gltf.h"

#include "base/caps.h"
#include "load/gltf/animations.h"
#include "load/gltf/materials.h"
#include "load/gltf/meshes.h"
#include "load/gltf/properties.h"
#include "load/gltf/structure.h"

namespace limn {
namespace gltf {
namespace {

Light read_light(Field json, Companions& companions) {
  const std::map<std::string, LightType> types = {
      {"directional", LightType::Directional}, {"point", LightType::Point}, {"spot", LightType::Spot}};
  const auto type = types.find(json.required("type").text());
  if (type == types.end()) json["type"].expected("directional, point or spot");
  Light light;
  light.type = type->second;
  light.direction = {0, 0, -1};
  read_properties(json, light, companions);
  return light;
}

NamedCamera read_camera(Field json, size_t index, Companions& companions) {
  NamedCamera named{json["name"].text_or(std::to_string(index)), {}};
  if (json.required("type").text() == "orthographic") named.camera.projection = Projection::Orthographic;
  read_properties(json, named, companions);
  return named;
}

Placements read_instances(Field attributes, Accessors& accessors) {
  std::optional<size_t> count;
  const auto read = [&](const char* name, size_t width) {
    if (!attributes[name]) return std::vector<double>();
    const int index = accessors.index_from(attributes[name]);
    if (accessors.count(index) > limits::instances)
      attributes[name].fail("there are more than {} instances", limits::instances);
    if (count.value_or(accessors.count(index)) != accessors.count(index))
      attributes.fail("the attributes differ in length");
    count = accessors.count(index);
    return accessors.read_numbers(index, width);
  };
  const std::vector<double> t = read("TRANSLATION", 3);
  const std::vector<double> r = read("ROTATION", 4);
  const std::vector<double> s = read("SCALE", 3);
  const std::vector<double> c = read("_COLOR_0", 4);
  std::vector<Placement> placements(count.value_or(1));
  for (size_t i = 0; i < placements.size(); ++i) {
    Transform transform;
    if (!t.empty()) transform.position = {t[3 * i], t[3 * i + 1], t[3 * i + 2]};
    if (!r.empty()) transform.rotation = rotation_from_quaternion({r[4 * i], r[4 * i + 1], r[4 * i + 2], r[4 * i + 3]});
    if (!s.empty()) transform.scale = {s[3 * i], s[3 * i + 1], s[3 * i + 2]};
    placements[i] = {transform.matrix(), c.empty() ? vec4(1) : vec4(c[4 * i], c[4 * i + 1], c[4 * i + 2], c[4 * i + 3]),
                     uint32_t(i)};
  }
  return std::make_shared<const std::vector<Placement>>(std::move(placements));
}

Node read_node(const tinygltf::Model& structure, size_t index, Field json, size_t lights, Accessors& accessors) {
  const tinygltf::Node& source = structure.nodes[index];
  Node node;
  node.name = source.name;
  node.mesh = source.mesh;
  node.skin = source.skin;
  node.camera = source.camera;
  node.weights = source.weights.empty() && node.mesh >= 0 ? structure.meshes[node.mesh].weights : source.weights;
  if (const auto& t = source.translation; !t.empty()) node.transform.position = {t[0], t[1], t[2]};
  if (const auto& r = source.rotation; !r.empty())
    node.transform.rotation = rotation_from_quaternion({r[0], r[1], r[2], r[3]});
  if (const auto& s = source.scale; !s.empty()) node.transform.scale = {s[0], s[1], s[2]};
  dmat4 matrix(1);
  std::ranges::copy(source.matrix, &matrix[0][0]);
  if (matrix != dmat4(1)) node.matrix = matrix;

  const Field extensions = json["extensions"];
  if (const Field light = extensions.path("KHR_lights_punctual/light")) node.light = light.index(lights, "lights");
  if (const Field visible = extensions.path("KHR_node_visibility/visible")) node.visible = visible.flag();
  if (const Field copies = extensions.path("EXT_mesh_gpu_instancing/attributes"))
    node.instances = read_instances(copies, accessors);
  return node;
}

/// Sets each node's parent and whether it is in the scene, and orders the nodes.
void link_nodes(Model& model, const tinygltf::Model& structure, Field json) {
  std::vector<Node>& nodes = model.rest.nodes;
  for (size_t parent = 0; parent < nodes.size(); ++parent) {
    for (const int child : structure.nodes[parent].children) {
      if (nodes[child].parent >= 0) json.item(parent)["children"].fail("node {} already has a parent", child);
      nodes[child].parent = int(parent);
    }
  }
  if (!structure.scenes.empty()) {
    for (Node& node : nodes) node.in_scene = false;
    for (const int root : structure.scenes[std::max(structure.defaultScene, 0)].nodes) nodes[root].in_scene = true;
  }
  std::vector<int> pending;
  for (int index = int(nodes.size()) - 1; index >= 0; --index) {
    if (nodes[index].parent < 0) pending.push_back(index);
  }
  while (!pending.empty()) {
    const int index = model.order.emplace_back(pending.back());
    pending.pop_back();
    if (nodes[index].parent >= 0) nodes[index].in_scene |= nodes[nodes[index].parent].in_scene;
    pending.insert(pending.end(), structure.nodes[index].children.rbegin(), structure.nodes[index].children.rend());
  }
  if (model.order.size() != nodes.size()) json.fail("the nodes form a cycle: one is its own ancestor");
}

/// The first version of VRM has its figures face -Z.
void turn_round(Model& model) {
  const auto root = int(model.rest.nodes.size());
  for (Node& node : model.rest.nodes) {
    if (node.parent < 0) node.parent = root;
  }
  model.rest.nodes.emplace_back().transform.rotation = dmat3(-1, 0, 0, 0, 1, 0, 0, 0, -1);
  model.order.insert(model.order.begin(), root);
}

Skin read_skin(const tinygltf::Skin& source, Field json, Accessors& accessors) {
  if (source.joints.empty()) json.fail("the skin has no joints");
  Skin skin{source.joints, std::vector<dmat4>(source.joints.size(), dmat4(1))};
  if (source.inverseBindMatrices < 0) return skin;
  const std::vector<double> numbers = accessors.read_numbers(source.inverseBindMatrices, 16);
  if (numbers.size() < skin.joints.size() * 16)
    json["inverseBindMatrices"].fail("there are fewer matrices than joints");
  for (size_t i = 0; i < skin.joints.size(); ++i) std::copy_n(&numbers[16 * i], 16, &skin.inverse_binds[i][0][0]);
  return skin;
}

}  // namespace
}  // namespace gltf

Model load_gltf(ByteView file, Companions& companions) {
  gltf::Container container(file, companions);
  const Field root = container.root();
  Model model;
  model.unit = 1;
  Warnings warnings;
  model.extensions = gltf::check_extensions(root, warnings);
  for (const std::string& warning : warnings) companions.warn(warning);
  tinygltf::Model structure = gltf::read_structure(root);
  gltf::Accessors accessors(container, std::move(structure.accessors));

  ModelState& rest = model.rest;
  rest.materials = gltf::read_materials(container, structure.samplers);
  for (const Field light : root.path("extensions/KHR_lights_punctual/lights").items())
    rest.lights.push_back(gltf::read_light(light, companions));
  for (const Field camera : root["cameras"].items())
    rest.cameras.push_back(gltf::read_camera(camera, rest.cameras.size(), companions));
  for (const Field variant : root.path("extensions/KHR_materials_variants/variants").items()) {
    model.variants.push_back(variant.required("name").text());
  }
  for (const Field node : root["nodes"].items()) {
    rest.nodes.push_back(gltf::read_node(structure, rest.nodes.size(), node, rest.lights.size(), accessors));
  }
  gltf::link_nodes(model, structure, root["nodes"]);
  for (const Field skin : root["skins"].items())
    model.skins.push_back(gltf::read_skin(structure.skins[model.skins.size()], skin, accessors));
  gltf::read_meshes(model, structure, container, accessors);
  model.clips = gltf::read_clips(model, container, accessors);
  if (extension_of(companions.model()) == ".vrm" && root.path("extensions/VRM")) gltf::turn_round(model);
  return model;
}

}  // namespace limn
