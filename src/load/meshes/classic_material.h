#pragma once

#include <optional>

#include "scene/material.h"

namespace limn {

/// A material as OBJ, FBX and COLLADA describe one. A map that is not given has no texture.
struct ClassicMaterial {
  std::string name;
  std::optional<vec3> diffuse;
  std::optional<vec3> specular;  // 0.5 is that of ordinary plastic
  vec3 emissive{0};
  std::optional<float> metallic;
  std::optional<float> roughness;
  float shininess = 0;
  float opacity = 1;
  float relief_scale = 1;
  TextureUse color_map;
  TextureUse opacity_map;
  TextureUse emissive_map;
  TextureUse specular_map;
  TextureUse relief_map;  // of normals or of heights, whichever it holds
  TextureUse roughness_map;
  TextureUse glossiness_map;
  TextureUse metallic_map;
  TextureUse occlusion_map;
};

/// The nearest metallic-roughness material, double-sided.
Material to_material(const ClassicMaterial& classic);

/// For a mesh whose file gives it no material.
Material clay_material();

/// Sets a texture's transform from one whose v runs up.
void set_upward_transform(TextureUse& use, const vec2& scale, const vec2& offset);

}  // namespace limn
