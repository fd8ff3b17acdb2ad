#pragma once

#include "scene/scene.h"

namespace limn {

/// A mesh in its place, posed.
struct Instance {
  const Mesh* mesh = nullptr;
  const Material* material = nullptr;
  dmat4 matrix{1};
  Box bounds;
  vec4 tint{1};
  uint64_t key = 0;  // the same for this instance at every moment
  uint32_t part = 0;
  int32_t detail = -1;  // index of its level of detail, if it is one
  Traits traits;

  [[nodiscard]] Cull cull() const {
    if (material->cull != Cull::Auto) return material->cull;
    return mesh->solid && !material->wireframe ? Cull::Back : Cull::None;
  }
  [[nodiscard]] bool mirrored() const { return glm::determinant(dmat3(matrix)) < 0; }
  bool operator==(const Instance&) const = default;
};

/// What carries one id: an object, a model's node or a copy.
struct Part {
  uint32_t id = 0;
  std::string name;
  std::string label;
  dmat4 pose{1};          // from the vertices as their file has them
  bool numbered = false;  // has no id from the file, and takes the next that is free
};

/// A level of detail shows while the sphere's height on screen, in pixels, is from `from` up to `below`.
struct Detail {
  dvec3 centre{0};
  double diameter = 0;
  double from = 0;
  double below = infinity;
};

/// A named object's place, for cameras to look at.
struct Landmark {
  std::string name;
  dvec3 origin{0};
  size_t first = 0;  // its instances
  size_t end = 0;
};

/// Everything that there is to draw at one moment, in world space.
struct World {
  std::vector<Instance> instances;
  std::vector<Light> lights;
  std::vector<NamedCamera> cameras;
  std::vector<Part> parts;
  std::vector<Detail> details;
  std::vector<Landmark> landmarks;
  std::vector<std::shared_ptr<const void>> owned;  // posed meshes and animated materials
};

/// The largest dot product of `direction` with a vertex, or -infinity if there is none.
double reach(std::span<const Instance> instances, const dvec3& direction);

/// The smallest box around the vertices.
Box tight_bounds(std::span<const Instance> instances);

/// A box around the instances' boxes.
Box loose_bounds(std::span<const Instance> instances);

}  // namespace limn
