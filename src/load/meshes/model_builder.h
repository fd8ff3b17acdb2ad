#pragma once

#include "load/face_losses.h"
#include "scene/model.h"

namespace limn {

/// Keeps the detail of map coordinates, by counting them from near the first point.
class LocalOrigin {
 public:
  vec3 local(const dvec3& point) {
    if (!is_chosen_) choose(point);
    return point - origin_;
  }
  [[nodiscard]] const dvec3& get() const { return origin_; }

 private:
  void choose(const dvec3& point);

  dvec3 origin_{0};
  bool is_chosen_ = false;
};

/// Appends a face of any number of corners. One corner is a point, and two are a line.
void add_face(Mesh& mesh, std::span<const uint32_t> corners);

/// Puts a model together from the meshes of a format that says less than glTF does.
class ModelBuilder {
 public:
  /// The model starts with one node, its root.
  explicit ModelBuilder(Companions& companions);

  Model model;

  int add_node(int parent, std::string name);
  size_t add_material(Material material);
  /// A pale clay that shows form well, or white for a mesh that has colours of its own.
  size_t default_material(const Mesh& mesh);
  /// Gives a mesh of one topology the normals and tangents that it lacks.
  Primitive primitive(Mesh mesh, size_t material, const dvec3& origin = dvec3(0));
  void set_mesh(int node, std::vector<Primitive> primitives);
  /// Scales the root from the file's unit, which is so many metres.
  void set_unit(double metres);
  Model finish();

  /// A model of one mesh in the default material.
  static Model of_mesh(Mesh mesh, const dvec3& origin, Companions& companions);

 private:
  Companions& companions_;
  FaceLosses losses_;
  std::array<std::optional<size_t>, 2> default_materials_;
};

}  // namespace limn
