#include "render/resources/materials.h"

#include <bit>

#include "base/error.h"
#include "render/resources/custom_glsl.h"

namespace limn {
namespace {

struct Factor {
  std::string_view uniform;
  size_t offset;
  size_t width;
};

#define FACTOR(uniform, member) \
  Factor { uniform, offsetof(Factors, member) / sizeof(float), floats_in<decltype(Factors::member)> }

constexpr std::array factors = {
    FACTOR("u_color", color),
    FACTOR("u_opacity", opacity),
    FACTOR("u_metallic", metallic),
    FACTOR("u_roughness", roughness),
    FACTOR("u_normalScale", normal_scale),
    FACTOR("u_occlusionStrength", occlusion_strength),
    FACTOR("u_emissive", emissive),
    FACTOR("u_emissiveStrength", emissive_strength),
    FACTOR("u_ior", ior),
    FACTOR("u_specular", specular),
    FACTOR("u_specularColor", specular_color),
    FACTOR("u_glossiness", glossiness),
    FACTOR("u_shininess", shininess),
    FACTOR("u_clearcoat", clearcoat),
    FACTOR("u_clearcoatRoughness", clearcoat_roughness),
    FACTOR("u_clearcoatNormalScale", clearcoat_normal_scale),
    FACTOR("u_sheenColor", sheen_color),
    FACTOR("u_sheenRoughness", sheen_roughness),
    FACTOR("u_transmission", transmission),
    FACTOR("u_thickness", thickness),
    FACTOR("u_attenuationDistance", attenuation_distance),
    FACTOR("u_attenuationColor", attenuation_color),
    FACTOR("u_dispersion", dispersion),
    FACTOR("u_iridescence", iridescence),
    FACTOR("u_iridescenceIor", iridescence_ior),
    FACTOR("u_iridescenceThinnest", iridescence_thinnest),
    FACTOR("u_iridescenceThickest", iridescence_thickest),
    FACTOR("u_anisotropy", anisotropy),
    FACTOR("u_anisotropyRotation", anisotropy_rotation),
    FACTOR("u_translucency", translucency),
    FACTOR("u_translucencyColor", translucency_color),
    FACTOR("u_bumpScale", bump_scale),
    FACTOR("u_parallaxScale", parallax_scale),
    FACTOR("u_lightMapIntensity", light_map_intensity),
    FACTOR("u_reflectivity", reflectivity),
};

const std::string& factor_declarations() {
  static const std::string text = [] {
    std::string all;
    for (const Factor& factor : factors)
      all += fmt::format("uniform {} {}; ", factor.width == 1 ? "float" : "vec3", factor.uniform);
    return all;
  }();
  return text;
}

std::string function_name(Map map) { return std::string(name_of(map)) + "Map"; }

/// Whether the map can change anything, given the factor that it multiplies.
bool matters(const Material& material, Map map) {
  const bool is_pbr = material.lighting == Lighting::Pbr || material.lighting == Lighting::SpecularGlossiness;
  switch (map) {
    case Map::Color:
    case Map::Parallax: return true;
    case Map::Displacement: return false;
    case Map::MetallicRoughness: return material.lighting == Lighting::Pbr;
    case Map::Emissive: return material.lighting != Lighting::Unlit && material.emissive != vec3(0);
    case Map::Clearcoat:
    case Map::ClearcoatRoughness:
    case Map::ClearcoatNormal: return is_pbr && material.clearcoat > 0;
    case Map::Translucency:
    case Map::TranslucencyColor: return is_pbr && material.translucency > 0;
    case Map::Transmission:
    case Map::Thickness: return material.is_glass();
    default: return material.lighting != Lighting::Unlit || material.environment;
  }
}

bool occlusion_is_packed(const Material& material) {
  if (!material.has(Map::Occlusion) || !material.has(Map::MetallicRoughness) || material.lighting != Lighting::Pbr)
    return false;
  return material.maps.at(Map::Occlusion) == material.maps.at(Map::MetallicRoughness);
}

int tangent_uv_set(const Material& material) {
  for (const Map map : {Map::Parallax, Map::Normal, Map::Bump, Map::ClearcoatNormal, Map::Anisotropy}) {
    if (material.has(map)) return material.maps.at(map).uv_set;
  }
  return 0;
}

}  // namespace

bool MapUse::reads(Map map) const {
  if (map == Map::Parallax) return all || relief;
  return all || (color && map == Map::Color) || (relief && (map == Map::Normal || map == Map::Bump));
}

bool is_unlit(const Instance& instance) {
  return instance.material->lighting == Lighting::Unlit ||
         (instance.mesh->topology != Topology::Triangles && instance.mesh->normals.empty());
}

bool is_clear_glass(const Material& material) {
  return material.is_glass() && material.thickness == 0 && (material.roughness < 0.05F || material.ior == 1) &&
         !material.shader;
}

const CustomShader* surface_shader(const Material& material) {
  return material.shader && material.shader->source->has_surface ? material.shader.get() : nullptr;
}

Defines vertex_defines(const Mesh& mesh, const Material& material, bool tinted) {
  const VertexLayout layout(mesh);
  int highest_set = 0;
  for (const auto& [map, use] : material.maps) highest_set = std::max(highest_set, use.uv_set);
  const bool smooth = layout.normals && material.shading != Shading::Flat;
  const bool uses_tangents = material.has(Map::Normal) || material.has(Map::ClearcoatNormal) || material.anisotropy > 0;
  Defines defines;
  defines.add("VERTEX_TEXELS", layout.texels()).add("MESH_UV_SETS", std::min<size_t>(layout.uv_sets, highest_set + 1));
  defines.add("UV_SETS", highest_set + 1).add("TANGENT_UV", tangent_uv_set(material));
  defines.add_if(layout.colors && material.vertex_colors, "VERTEX_COLORS")
      .add_if(tinted, "TINTED")
      .add_if(smooth, "SMOOTH");
  return defines.add_if(smooth && layout.tangents && uses_tangents, "TANGENTS")
      .add_if(mesh.topology != Topology::Triangles, "THIN");
}

Defines map_defines(const std::map<std::string, const TextureUse*>& maps) {
  Defines defines;
  std::string declarations;
  for (const auto& [name, use] : maps) {
    defines.add("HAS_" + name, use->uv_set);
    declarations += declare_map(name, *use);
    const glm::uvec2 size = use->texture->size;
    const auto& [wrap_u, wrap_v, magnify, minify, mipmap] = use->sampling;
    const std::array state = {char(wrap_u),
                              char(wrap_v),
                              char(magnify),
                              char(minify),
                              char(mipmap),
                              char(std::has_single_bit(size.x)),
                              char(std::has_single_bit(size.y)),
                              char(size == glm::uvec2(1))};
    defines.add_sampler_state({state.data(), state.size()});
  }
  return defines.add("DECLARE_MAPS", declarations);
}

Defines material_defines(const Material& material, const MapUse& use) {
  std::map<std::string, const TextureUse*> maps;
  for (const auto& [map, texture] : material.maps) {
    if (use.reads(map) && matters(material, map)) maps[function_name(map)] = &texture;
  }
  Defines defines = map_defines(maps);
  defines.add("DECLARE_FACTORS", factor_declarations())
      .add_if(use.all && occlusion_is_packed(material), "OCCLUSION_IS_PACKED");
  defines.add_if(material.lighting == Lighting::SpecularGlossiness, "SPECULAR_GLOSSINESS");
  return defines.add_if(surface_shader(material) != nullptr, "CUSTOM_SURFACE");
}

Defines brdf_defines(const Instance& instance) {
  const Material& material = *instance.material;
  const bool is_pbr = material.lighting == Lighting::Pbr || material.lighting == Lighting::SpecularGlossiness;
  Defines defines;
  defines.add_if(!is_pbr && material.environment, "MIRROR");
  if (is_unlit(instance)) return defines.add("UNLIT");
  defines.add_if(material.translucency > 0, "TRANSLUCENT");
  defines.add_if(material.translucency > 0 && material.translucency_has_own_color, "TRANSLUCENCY_COLOR");
  defines.add_if(material.shading == Shading::Gouraud, "GOURAUD");
  if (!is_pbr) return defines.add(material.lighting == Lighting::Phong ? "PHONG" : "LAMBERT");
  defines.add_if(material.clearcoat > 0, "CLEARCOAT").add_if(material.sheen_color != vec3(0), "SHEEN");
  defines.add_if(material.iridescence > 0, "IRIDESCENCE").add_if(material.anisotropy > 0, "ANISOTROPY");
  const bool refracts = material.is_glass() && !is_clear_glass(material);
  defines.add_if(material.is_glass(), "TRANSMISSION").add_if(refracts, "REFRACTS");
  return defines.add_if(refracts && material.dispersion > 0 && material.thickness > 0, "DISPERSION");
}

void bind_custom(Gpu& gpu, const gl::Program& program, const CustomShader& custom, const ShaderGlobals& globals) {
  program.set(gl::Uniform::generated("time"), globals.time);
  program.set(gl::Uniform::generated("resolution"), globals.resolution);
  for (const auto& [name, values] : custom.uniforms) program.set_floats(gl::Uniform::generated(name), values);
  for (const auto& [name, use] : custom.textures) gpu.textures.bind(program, "user_" + name, use, Encoding::Srgb);
}

void bind_material(Gpu& gpu, const gl::Program& program, const Material& material, const ShaderGlobals& globals) {
  const std::span floats(reinterpret_cast<const float*>(static_cast<const Factors*>(&material)), floats_in<Factors>);
  for (const Factor& factor : factors)
    program.set_floats(gl::Uniform::generated(factor.uniform), floats.subspan(factor.offset, factor.width));
  for (const auto& [map, use] : material.maps)
    gpu.textures.bind(program, function_name(map), use, material.encoding(map));
  if (material.shader) bind_custom(gpu, program, *material.shader, globals);
}

void add_needs(TextureNeeds& needs, const CustomShader& custom) {
  for (const auto& [name, use] : custom.textures) {
    needs.textures.emplace(use.texture, Encoding::Srgb);
    needs.whole.insert(use.texture);
  }
}

void add_needs(TextureNeeds& needs, const Material& material, const MapUse& use) {
  for (const auto& [map, texture] : material.maps) {
    const bool tested = map == Map::Color && material.alpha_mode != AlphaMode::Opaque;
    if (tested || map == Map::Displacement || (use.reads(map) && matters(material, map))) {
      needs.textures.emplace(texture.texture, material.encoding(map));
    }
  }
  if (use.all && material.shader) add_needs(needs, *material.shader);
  if (use.all && material.environment) needs.panoramas.insert(material.environment);
}

}  // namespace limn
