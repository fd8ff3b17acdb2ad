#include "load/meshes/classic_material.h"

#include "image/derived.h"

namespace limn {
namespace {

/// A texture that is made from up to two others when a picture needs it. It is laid on as the first of them is.
template <class Make>
TextureUse derived(const TextureUse& first, const TextureUse& second, Make make) {
  TextureUse use = first.texture ? first : second;
  const auto decode = [make, first = first.texture, second = second.texture] {
    return make(first ? first->decode() : ByteImage(), second ? second->decode() : ByteImage());
  };
  use.texture = std::make_shared<Lazy<ByteImage>>(Lazy<ByteImage>{decode, use.texture->cost, use.texture->size});
  return use;
}

void add_maps(const ClassicMaterial& classic, Material& material) {
  auto& maps = material.maps;
  maps = {{Map::Color, classic.color_map},
          {Map::Emissive, classic.emissive_map},
          {Map::SpecularColor, classic.specular_map},
          {Map::Occlusion, classic.occlusion_map}};
  if (classic.opacity_map.texture && classic.opacity_map.texture != classic.color_map.texture)
    maps[Map::Color] = derived(classic.color_map, classic.opacity_map, with_opacity);
  if (classic.relief_map.texture)
    maps[Map::Normal] = derived(classic.relief_map, {},
                                [](ByteImage image, const ByteImage&) { return as_normal_map(std::move(image)); });
  const bool is_gloss = !classic.roughness_map.texture;
  const TextureUse& finish = is_gloss ? classic.glossiness_map : classic.roughness_map;
  if (finish.texture) material.roughness = 1;
  if (classic.metallic_map.texture) material.metallic = 1;
  if (finish.texture || classic.metallic_map.texture) {
    maps[Map::MetallicRoughness] =
        derived(finish, classic.metallic_map, [is_gloss](const ByteImage& rough, const ByteImage& metal) {
          return metallic_roughness_image(rough, is_gloss, metal);
        });
  }
  std::erase_if(maps, [](const auto& item) { return !item.second.texture; });
}

}  // namespace

Material clay_material() {
  Material material;
  material.name = "DefaultMaterial";
  material.color = {0.42F, 0.47F, 0.54F};
  material.roughness = 0.42F;
  material.cull = Cull::None;
  return material;
}

Material to_material(const ClassicMaterial& classic) {
  Material material = clay_material();
  material.name = classic.name;
  // Exporters write any colour beside a texture, black included, and mean the texture to replace it.
  material.color = classic.color_map.texture ? vec3(1) : classic.diffuse.value_or(material.color);
  material.emissive = classic.emissive_map.texture ? vec3(1) : classic.emissive;
  material.specular_color = 2.0F * (classic.specular_map.texture ? vec3(1) : classic.specular.value_or(vec3(0.5)));
  material.specular =
      std::min(largest(material.specular_color), 1.0F);  // a surface without highlights has no sheen at its edge
  if (material.specular > 0) material.specular_color /= material.specular;
  material.metallic = classic.metallic.value_or(0);
  material.normal_scale = classic.relief_scale;
  // The GGX lobe as wide as a Blinn-Phong one has an alpha of sqrt(2 / (n + 2)).
  material.roughness =
      classic.roughness.value_or(classic.shininess > 0 ? std::pow(2 / (classic.shininess + 2), 0.25F) : 0.6F);
  add_maps(classic, material);

  // An opacity of 0 comes from exporters that confuse it with transparency.
  if (classic.opacity > 0 && classic.opacity < 1) material.opacity = classic.opacity;
  if (material.opacity < 1 || classic.opacity_map.texture) material.alpha_mode = AlphaMode::Blend;
  return material;
}

void set_upward_transform(TextureUse& use, const vec2& scale, const vec2& offset) {
  use.scale = scale;
  use.offset = {offset.x, 1 - scale.y - offset.y};
}

}  // namespace limn
