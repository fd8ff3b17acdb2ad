#pragma once

#include <optional>

#include "scene/material.h"
#include "scene/model.h"

namespace limn {

/// A material as OBJ, FBX and COLLADA describe one.
struct ClassicMaterial {
  std::string name;
  std::optional<vec3> diffuse;
  vec3 emissive{0};
  float metallic = 0;
  float roughness = 0;  // 0 if it is not stated
  float shininess = 0;
  float opacity = 1;
  Texture color_map = nullptr;
  Texture normal_map = nullptr;
  Texture emissive_map = nullptr;
  Texture opacity_map = nullptr;
};

/// The nearest metallic-roughness material, double-sided.
Material to_material(const ClassicMaterial& classic);

/// For a mesh whose file gives it no material: a pale clay that shows form well.
Material default_import_material();

/// Welds a mesh of one topology and gives it the normals and tangents that it lacks. The default material gets a white
/// copy for a mesh with colours of its own.
Primitive finish_primitive(Mesh mesh, size_t material, std::vector<Material>& materials);

}  // namespace limn
