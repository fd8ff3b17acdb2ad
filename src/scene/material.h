#pragma once

#include <map>
#include <string_view>

#include "image/mipmaps.h"
#include "scene/custom_shader.h"

namespace limn {

enum class Map {
  Color,
  MetallicRoughness,
  Normal,
  Occlusion,
  Emissive,
  Specular,
  SpecularColor,
  SpecularGlossiness,
  Clearcoat,
  ClearcoatRoughness,
  ClearcoatNormal,
  SheenColor,
  SheenRoughness,
  Transmission,
  Thickness,
  Iridescence,
  IridescenceThickness,
  Anisotropy,
  Translucency,
  TranslucencyColor,
  Bump,
  Displacement,
  Parallax,
  Light,
};

/// In camel case, as scene files and shaders spell it before "Map".
std::string_view name_of(Map map);

enum class Lighting { Pbr, Lambert, Phong, Unlit, SpecularGlossiness };
enum class Shading { Pixel, Gouraud, Flat };
enum class AlphaMode { Opaque, Mask, Blend, Add, Multiply };
enum class Cull { Back, Front, None, Auto };  // Auto: the back of a solid, and nothing of any other mesh

/// A material's numbers, all floats. Colours are linear, and angles radians.
struct Factors {
  vec3 color{1};
  float opacity = 1;
  float alpha_cutoff = 0.5;
  float metallic = 0;
  float roughness = 0.5;
  float normal_scale = 1;
  float occlusion_strength = 1;
  vec3 emissive{0};
  float emissive_strength = 1;
  float ior = 1.5;
  float specular = 1;
  vec3 specular_color{1};
  float glossiness = 1;
  float shininess = 30;
  float clearcoat = 0;
  float clearcoat_roughness = 0;
  float clearcoat_normal_scale = 1;
  vec3 sheen_color{0};
  float sheen_roughness = 0;
  float transmission = 0;
  float thickness = 0;
  float attenuation_distance = 0;  // 0 for none
  vec3 attenuation_color{1};
  float dispersion = 0;
  float iridescence = 0;
  float iridescence_ior = 1.3F;
  float iridescence_thinnest = 100;
  float iridescence_thickest = 400;
  float anisotropy = 0;
  float anisotropy_rotation = 0;
  float translucency = 0;
  vec3 translucency_color{1};
  float bump_scale = 0.01F;
  float displacement_scale = 0.1F;
  float parallax_scale = 0.05F;
  float light_map_intensity = 1;
  float reflectivity = 1;
  float line_width = 1.5;
  float point_size = 3;

  bool operator==(const Factors&) const = default;
};

struct Material : Factors {
  std::string name;
  Lighting lighting = Lighting::Pbr;
  Shading shading = Shading::Pixel;
  AlphaMode alpha_mode = AlphaMode::Opaque;
  Cull cull = Cull::Auto;
  bool translucency_has_own_color = false;  // as in glTF; otherwise what passes takes the base colour
  bool wireframe = false;
  bool vertex_colors = true;
  bool depth_test = true;
  bool depth_write = true;
  std::map<Map, TextureUse> maps;
  Panorama environment;  // replaces the scene's
  std::shared_ptr<const CustomShader> shader;

  [[nodiscard]] bool has(Map map) const { return maps.contains(map); }
  [[nodiscard]] bool blends() const { return alpha_mode != AlphaMode::Opaque && alpha_mode != AlphaMode::Mask; }
  [[nodiscard]] bool is_glass() const { return transmission > 0 && lighting == Lighting::Pbr; }
  [[nodiscard]] Encoding encoding(Map map) const;
  bool operator==(const Material&) const = default;
};

using MaterialRef = std::shared_ptr<const Material>;

}  // namespace limn
