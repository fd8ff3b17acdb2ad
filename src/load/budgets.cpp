#include "load/budgets.h"

#include "base/caps.h"
#include "base/error.h"
#include "scene/pose.h"

namespace limn {
namespace {

double count_faces(const Model& model) {
  std::vector<double> of_mesh;
  for (const std::vector<Primitive>& primitives : model.meshes) {
    of_mesh.push_back(0);
    for (const Primitive& primitive : primitives) of_mesh.back() += double(primitive.mesh->faces.size());
  }
  double faces = 0;
  for (const Node& node : model.rest.nodes) {
    if (node.in_scene && node.mesh >= 0)
      faces += of_mesh[node.mesh] * double(node.instances ? node.instances->size() : 1);
  }
  return faces;
}

/// How many times over the instances' boxes could cover the outline of the whole.
double pile_height(const World& world) {
  double area = 0;
  for (const Instance& instance : world.instances) {
    dvec3 sides = instance.mesh->bounds.size();
    for (int axis = 0; axis < 3; ++axis) sides[axis] *= glm::length(dvec3(instance.matrix[axis]));
    area += largest(sides * dvec3(sides.y, sides.z, sides.x));
  }
  return area / (pi * square(loose_bounds(world.instances).radius()));
}

}  // namespace

void check_instancing(const std::shared_ptr<const Model>& model, size_t bytes) {
  if (const double faces = count_faces(*model); faces > limits::model_faces.of(bytes)) {
    bad_input("its instances draw {:.0f} faces, and the limit for a model of {} bytes is {:.0f}", faces, bytes,
              limits::model_faces.of(bytes));
  }
  Object object;
  object.use.emplace().model = model;
  if (count_instances(object) <= limits::piled_copies) return;
  const World world = pose(object);
  if (const double height = pile_height(world); height > limits::piled_copies) {
    bad_input("its {} instances lie on top of each other, about {:.0f} deep, and the limit is {:.0f}",
              world.instances.size(), height, limits::piled_copies);
  }
}

void check_elements(size_t elements, size_t bytes) {
  constexpr size_t always_allowed = 4'000'000;
  constexpr size_t elements_a_byte = 256;  // Draco packs a regular grid at some dozens
  if (elements > always_allowed + bytes * elements_a_byte || elements > 4 * limits::mesh_elements)
    bad_input("the file asks for {} elements, which is too many for its {} bytes", elements, bytes);
}

double count_texels(const Model& model) {
  std::set<Texture> textures;
  for (const Material& material : model.rest.materials) {
    for (const auto& [map, use] : material.maps) textures.insert(use.texture);
  }
  double texels = 0;
  for (const Texture& texture : textures) texels += double(texture->size.x) * texture->size.y;
  return texels;
}

}  // namespace limn
