#include "scene/pose.h"

#include "base/caps.h"
#include "base/error.h"
#include "scene/deform.h"

namespace limn {
namespace {

constexpr uint32_t inherited = ~0U;  // the part of an instance until an ancestor claims it

uint64_t child_key(uint64_t key, uint64_t step) { return (key ^ key >> 29) * 0x9e3779b97f4a7c15 + step + 1; }

Light transformed(Light light, const dmat4& matrix) {
  light.position = transform_point(matrix, light.position);
  light.direction = normalize_or(dmat3(matrix) * light.direction, light.direction);
  return light;
}

/// Adds a copy of `local` to `world`. `step` tells it apart from the other things that are added.
void append(World& world, const World& local, const Placement& placement, uint64_t step) {
  const dmat4& matrix = placement.matrix;
  for (Landmark landmark : local.landmarks) {
    landmark.origin = transform_point(matrix, landmark.origin);
    landmark.first += world.instances.size();
    landmark.end += world.instances.size();
    world.landmarks.push_back(std::move(landmark));
  }
  for (Instance instance : local.instances) {
    instance.matrix = matrix * instance.matrix;
    instance.tint *= placement.tint;
    instance.key = child_key(instance.key, step);
    if (instance.part != inherited) instance.part += world.parts.size();
    if (instance.detail >= 0) instance.detail += int32_t(world.details.size());
    world.instances.push_back(instance);
  }
  for (Part part : local.parts) {
    part.pose = matrix * part.pose;
    world.parts.push_back(std::move(part));
  }
  for (Detail detail : local.details) {
    detail.centre = transform_point(matrix, detail.centre);
    detail.diameter *= std::cbrt(std::abs(glm::determinant(dmat3(matrix))));
    world.details.push_back(detail);
  }
  for (const Light& light : local.lights)
    world.lights.emplace_back(transformed(light, matrix)).color *= vec3(placement.tint);
  if (world.lights.size() > limits::lights) bad_input("the scene has more than {} lights", limits::lights);
  for (NamedCamera named : local.cameras) {
    named.camera.pose = matrix * named.camera.pose.value_or(dmat4(1));
    const double scale = std::cbrt(std::abs(glm::determinant(dmat3(matrix))));
    named.camera.near *= scale;
    named.camera.far *= scale;
    world.cameras.push_back(std::move(named));
  }
}

void adopt(World& world, World local, const dmat4& matrix, uint64_t step) {
  append(world, local, {matrix}, step);
  std::ranges::move(local.owned, std::back_inserter(world.owned));
}

/// Gives `part` the instances from `first` on that no part has yet.
void claim(World& world, size_t first, Part part) {
  for (Instance& instance : std::span(world.instances).subspan(first)) {
    if (instance.part == inherited) instance.part = uint32_t(world.parts.size());
  }
  world.parts.push_back(std::move(part));
}

std::string class_of(const Object& object) { return object.label.empty() ? object.default_label : object.label; }

void add_mesh(World& world, const MeshRef& mesh, const Material& material, const Placement& placement, uint64_t key) {
  if (mesh->faces.empty()) return;
  world.instances.push_back({.mesh = mesh.get(),
                             .material = &material,
                             .matrix = placement.matrix,
                             .bounds = {},
                             .tint = placement.tint,
                             .key = key,
                             .part = inherited,
                             .traits = {}});
}

std::vector<mat4> joint_matrices(const Skin& skin, const std::vector<dmat4>& node_matrices, const dvec3& origin) {
  std::vector<mat4> joints;
  for (size_t i = 0; i < skin.joints.size(); ++i) {
    joints.emplace_back(translation(-origin) * node_matrices[skin.joints[i]] * skin.inverse_binds[i]);
  }
  return joints;
}

void add_node_mesh(World& world, const ModelUse& use, const ModelState& state, int index,
                   const std::vector<dmat4>& matrices) {
  const Node& node = state.nodes[index];
  uint64_t key = child_key(0, index);
  for (const Primitive& primitive : use.model->meshes[node.mesh]) {
    dmat4 matrix = matrices[index];
    std::vector<mat4> joints;
    if (node.skin >= 0 && !primitive.mesh->influences.empty()) {
      // The joints alone place a skinned mesh. Measuring from one of them keeps floats precise far from the origin.
      const Skin& skin = use.model->skins[node.skin];
      matrix = translation(matrices[skin.joints[0]][3]);
      joints = joint_matrices(skin, matrices, matrix[3]);
    }
    const MeshRef mesh = deformed(primitive.mesh, node.weights, joints);
    if (mesh != primitive.mesh) world.owned.push_back(mesh);

    const auto variant = primitive.variants.find(use.variant);
    const size_t slot = variant == primitive.variants.end() ? primitive.material : variant->second;
    const auto replaced = use.materials.find(slot);
    const Material& material = replaced == use.materials.end() ? state.materials[slot] : *replaced->second;
    key = child_key(key, 0);
    if (!node.instances) {
      add_mesh(world, mesh, material, {matrix * translation(primitive.origin)}, key);
      continue;
    }
    for (const Placement& copy : *node.instances) {
      add_mesh(world, mesh, material, {matrix * copy.matrix * translation(primitive.origin), copy.tint},
               child_key(key, copy.number));
    }
  }
}

World pose_model(const Object& object, const ModelUse& use) {
  World world;
  const ModelState* state = &use.model->rest;
  if (use.clip != nullptr) {
    const auto animated = std::make_shared<ModelState>(*state);
    for (const Channel& channel : use.clip->channels) channel.apply(*animated, channel.track.at(use.clip_time));
    state = animated.get();
    world.owned.push_back(animated);
  }
  std::vector<dmat4> matrices(state->nodes.size());
  std::vector<bool> shown(state->nodes.size());
  for (const int index : use.model->order) {
    const Node& node = state->nodes[index];
    const dmat4 local = node.matrix.value_or(node.transform.matrix());
    matrices[index] = node.parent < 0 ? local : matrices[node.parent] * local;
    shown[index] = node.visible && !use.hidden_nodes.contains(index) && (node.parent < 0 || shown[node.parent]);
  }
  for (const int index : use.model->order) {
    const Node& node = state->nodes[index];
    if (!node.in_scene) continue;
    const size_t first = world.instances.size();
    if (node.mesh >= 0 && shown[index]) add_node_mesh(world, use, *state, index, matrices);
    if (node.mesh >= 0 && object.id_scope == IdScope::Node) {
      const bool is_own_class = object.label.empty() && !node.name.empty();
      claim(world, first,
            {.name = node.name,
             .label = is_own_class ? node.name : class_of(object),
             .pose = matrices[index],
             .numbered = true});
    }
    if (node.light >= 0 && shown[index] && use.lights) {
      world.lights.push_back(transformed(state->lights[node.light], matrices[index]));
    }
    if (node.camera >= 0) {
      NamedCamera named = state->cameras[node.camera];
      named.camera.pose = matrices[index];
      world.cameras.push_back(named);
      if (!node.name.empty() && node.name != named.name) world.cameras.push_back({node.name, named.camera});
    }
    if (!node.name.empty()) world.landmarks.push_back({node.name, matrices[index][3], first, world.instances.size()});
  }
  return world;
}

void measure(World& world) {
  for (Instance& instance : world.instances) {
    instance.bounds = instance.mesh->bounds.transformed(instance.matrix);
    if (instance.traits.faces_camera) {  // it may turn any way about its origin
      const dvec3 origin = instance.matrix[3];
      const double radius = glm::distance(instance.bounds.centre(), origin) + instance.bounds.radius();
      instance.bounds = {origin - radius, origin + radius};
    }
  }
}

World pose_local(const Object& object);

World pose_content(const Object& object) {
  World content = object.use ? pose_model(object, *object.use) : World();
  if (object.mesh) {
    const MeshRef mesh = deformed(object.mesh, object.weights, {});
    content.owned.push_back(mesh);
    add_mesh(content, mesh, *object.material, {}, 0);
  }
  for (Instance& instance : content.instances) instance.traits = object.traits;
  World world;
  adopt(world, std::move(content), object.content_matrix, 0);
  if (object.details.empty()) return world;

  measure(world);
  const Box box = loose_bounds(world.instances);
  size_t first = 0;
  for (size_t level = 0; level <= object.details.size(); ++level) {
    if (level > 0) adopt(world, pose_local(object.details[level - 1]), object.details[level - 1].matrix, level);
    for (; first < world.instances.size(); ++first) world.instances[first].detail = int32_t(world.details.size());
    world.details.push_back({box.centre(), largest(box.size()),
                             level < object.details.size() ? object.details[level].below : 0,
                             level > 0 ? object.details[level - 1].below : infinity});
  }
  return world;
}

/// The object's content, children and copies, in its own space.
World pose_local(const Object& object) {
  World world = pose_content(object);
  std::ranges::copy(object.lights, std::back_inserter(world.lights));
  uint64_t step = object.details.size();
  for (const Object& child : object.children) adopt(world, pose_local(child), child.matrix, ++step);

  if (object.instances) {
    World copies;
    copies.owned = std::move(world.owned);
    copies.instances.reserve(world.instances.size() * object.instances->size());
    world.landmarks.clear();
    world.cameras.clear();
    for (const Placement& placement : *object.instances) {
      const size_t first = copies.instances.size();
      append(copies, world, placement, placement.number);
      if (object.id_scope == IdScope::Instance) {
        claim(copies, first,
              {.name = fmt::format("{}[{}]", object.name, placement.number),
               .label = class_of(object),
               .pose = placement.matrix * object.content_matrix,
               .numbered = true});
      }
    }
    world = std::move(copies);
  }
  if (object.id != 0) claim(world, 0, {object.id, object.name, class_of(object), object.content_matrix});
  if (!object.visible) {  // its parts stay, so that the numbers of the others do not shift
    world.instances.clear();
    world.lights.clear();
    world.landmarks.clear();
  }
  if (!object.name.empty()) world.landmarks.push_back({object.name, dvec3(0), 0, world.instances.size()});
  return world;
}

void number_parts(World& world) {
  std::set<uint32_t> taken;
  for (const Part& part : world.parts) {
    if (!part.numbered) taken.insert(part.id);
  }
  uint32_t next = 1;
  for (Part& part : world.parts) {
    if (!part.numbered) continue;
    while (taken.contains(next)) ++next;
    part.id = next++;
  }
}

}  // namespace

double count_instances(const Object& object) {
  double count = 1;
  if (object.use) {
    for (const Node& node : object.use->model->rest.nodes) {
      const size_t primitives = node.mesh < 0 || !node.in_scene ? 0 : object.use->model->meshes[node.mesh].size();
      count += double(primitives) * double(node.instances ? node.instances->size() : 1);
    }
  }
  for (const Object& child : object.children) count += count_instances(child);
  for (const Object& detail : object.details) count += count_instances(detail);
  return count * double(object.instances ? std::max<size_t>(object.instances->size(), 1) : 1);
}

World pose(const Object& object) {
  if (count_instances(object) > limits::instances) bad_input("there are more than {} instances", limits::instances);
  World world;
  adopt(world, pose_local(object), object.matrix, 0);
  measure(world);
  return world;
}

World pose(const Scene& scene, const Spin& spin) {
  double count = 0;
  for (const Object& object : scene.objects) count += count_instances(object);
  if (count > limits::instances)
    bad_input("the scene has {:.0f} instances, and the limit is {}", count, limits::instances);

  World world;
  world.lights = scene.lights;
  const dmat4 turn =
      Transform{spin.pivot, rotation_from_euler({0, spin.degrees, 0})}.matrix() * translation(-spin.pivot);
  uint64_t step = 0;
  for (const Object& object : scene.objects) {
    const bool spins = spin.degrees != 0 && (scene.turntable.subject.empty() || scene.turntable.subject == object.name);
    adopt(world, pose_local(object), spins ? turn * object.matrix : object.matrix, step++);
  }
  if (world.lights.size() > limits::lights) bad_input("the scene has more than {} lights", limits::lights);
  number_parts(world);
  measure(world);
  size_t faces = 0;
  for (const Instance& instance : world.instances) {
    faces += instance.mesh->faces.size();
    const dvec3 extent = glm::abs(instance.bounds.low) + glm::abs(instance.bounds.high);
    if (!glm::all(glm::lessThan(extent, dvec3(2 * limits::magnitude)))) {
      bad_input("a transform is not a number, or moves geometry further out than {}", limits::magnitude);
    }
  }
  if (faces > limits::drawn_faces)
    bad_input("the scene draws {} faces, and the limit is {}", faces, limits::drawn_faces);
  return world;
}

}  // namespace limn
