#include "scene/material.h"

#include <array>

namespace limn {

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
                                       "translucency",
                                       "translucencyColor",
                                       "bump",
                                       "displacement",
                                       "parallax",
                                       "light"};
  static_assert(names.size() == size_t(Map::Light) + 1);
  return names[size_t(map)];
}

Encoding Material::encoding(Map map) const {
  switch (map) {
    case Map::Color: return alpha_mode == AlphaMode::Opaque ? Encoding::Srgb : Encoding::SrgbCutout;
    case Map::Emissive:
    case Map::SpecularColor:
    case Map::SpecularGlossiness:
    case Map::SheenColor:
    case Map::TranslucencyColor:
    case Map::Light: return Encoding::Srgb;
    default: return Encoding::Linear;
  }
}

}  // namespace limn
