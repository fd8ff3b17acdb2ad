#include "scene/material.h"

#include <array>

#include "base/text.h"

namespace limn {
namespace {

void add_to_hash(Hash& hash, const TextureUse& use) {
  hash.add(use.texture->serial).add(use.sampling).add(use.uv_set).add(use.offset).add(use.rotation).add(use.scale);
}

}  // namespace

std::string_view name_of(Map map) {
  static constexpr std::array names = {"color",
                                       "metallicRoughness",
                                       "normal",
                                       "occlusion",
                                       "emissive",
                                       "specular",
                                       "specularColor",
                                       "specularGlossiness",
                                       "clearcoat",
                                       "clearcoatRoughness",
                                       "clearcoatNormal",
                                       "sheenColor",
                                       "sheenRoughness",
                                       "transmission",
                                       "thickness",
                                       "iridescence",
                                       "iridescenceThickness",
                                       "anisotropy",
                                       "bump",
                                       "displacement",
                                       "parallax",
                                       "light"};
  static_assert(names.size() == size_t(Map::Light) + 1);
  return names[size_t(map)];
}

bool CustomShader::defines(std::string_view function) const {
  std::string code;
  for (std::string_view rest = source; !rest.empty();) {
    const std::string_view end = rest.starts_with("//") ? "\n" : (rest.starts_with("/*") ? "*/" : "");
    code += end.empty() ? rest[0] : ' ';
    rest.remove_prefix(end.empty() ? 1 : std::min(rest.find(end, 2), rest.size() - end.size()) + end.size());
  }
  std::vector<std::string_view> words = split(code, " \t\r\n(;}");
  std::erase(words, "");
  return std::ranges::adjacent_find(words, [&](auto type, auto name) { return type == "void" && name == function; }) !=
         words.end();
}

Encoding Material::encoding(Map map) const {
  switch (map) {
    case Map::Color: return alpha_mode == AlphaMode::Opaque ? Encoding::Srgb : Encoding::SrgbCutout;
    case Map::Emissive:
    case Map::SpecularColor:
    case Map::SpecularGlossiness:
    case Map::SheenColor:
    case Map::Light: return Encoding::Srgb;
    default: return Encoding::Linear;
  }
}

void add_to_hash(Hash& hash, const Material& material) {
  hash.add<Factors>(material).add(material.lighting).add(material.shading).add(material.alpha_mode).add(material.cull);
  hash.add(material.wireframe).add(material.vertex_colors).add(material.depth_test).add(material.depth_write);
  for (const auto& [map, use] : material.maps) add_to_hash(hash.add(map), use);
  if (material.environment) hash.add(material.environment->serial);
  if (!material.shader) return;
  hash.add_text(material.shader->source);
  for (const auto& [name, values] : material.shader->uniforms) {
    hash.add_text(name).add_bytes(values.data(), values.size() * sizeof(float));
  }
  for (const auto& [name, use] : material.shader->textures) add_to_hash(hash.add_text(name), use);
}

}  // namespace limn
