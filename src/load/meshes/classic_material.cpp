#include "load/meshes/classic_material.h"

#include "geometry/normals.h"
#include "geometry/topology.h"

namespace limn {
namespace {

constexpr std::string_view default_name = "DefaultMaterial";  // as Assimp calls it

/// Folds a separate opacity image into the colour's alpha.
Texture with_opacity(const Texture& color, const Texture& mask) {
  if (color == mask) return color;
  const auto decode = [color, mask] {
    const ByteImage alphas = mask->decode();
    const bool in_alpha = std::ranges::any_of(alphas.pixels, [](Rgba8 texel) { return texel.a < 255; });
    ByteImage image = color ? color->decode() : ByteImage(alphas.size, Rgba8(255));
    for (int y = 0; y < image.size.y; ++y) {
      for (int x = 0; x < image.size.x; ++x) {
        const Rgba8 texel = alphas.at(x * alphas.size.x / image.size.x, y * alphas.size.y / image.size.y);
        image.at(x, y).a = in_alpha ? texel.a : texel.g;
      }
    }
    return image;
  };
  return std::make_shared<Lazy<ByteImage>>(Lazy<ByteImage>{decode, mask->cost, (color ? color : mask)->size});
}

}  // namespace

Material default_import_material() {
  Material material;
  material.name = default_name;
  material.color = {0.42F, 0.47F, 0.54F};
  material.roughness = 0.42F;
  material.cull = Cull::None;
  return material;
}

Material to_material(const ClassicMaterial& classic) {
  Material material = default_import_material();
  if (classic.name == default_name && !classic.color_map) return material;
  material.name = classic.name;
  const Texture color_map =
      classic.opacity_map ? with_opacity(classic.color_map, classic.opacity_map) : classic.color_map;
  if (color_map) material.maps[Map::Color].texture = color_map;
  if (classic.normal_map) material.maps[Map::Normal].texture = classic.normal_map;
  if (classic.emissive_map) material.maps[Map::Emissive].texture = classic.emissive_map;

  // Exporters write any colour beside a texture, black included, and mean the texture to replace it.
  material.color = classic.color_map ? vec3(1) : classic.diffuse.value_or(material.color);
  material.emissive = classic.emissive_map ? vec3(1) : classic.emissive;
  material.metallic = classic.metallic;
  // The GGX lobe as wide as a Blinn-Phong one has an alpha of sqrt(2 / (n + 2)).
  material.roughness = classic.shininess > 0 ? std::pow(2 / (classic.shininess + 2), 0.25F) : 0.6F;
  if (classic.roughness > 0) material.roughness = classic.roughness;

  // An opacity of 0 comes from exporters that confuse it with transparency.
  if (classic.opacity > 0 && classic.opacity < 1) material.opacity = classic.opacity;
  if (material.opacity < 1 || classic.opacity_map) material.alpha_mode = AlphaMode::Blend;
  return material;
}

Primitive finish_primitive(Mesh mesh, size_t material, std::vector<Material>& materials) {
  if (!mesh.colors.empty() && materials[material].name == default_name) {
    materials.push_back(materials[material]);
    material = materials.size() - 1;
    materials[material].color = vec3(1);
  }
  if (std::ranges::count(mesh.normals, vec3(0)) * 2 > ptrdiff_t(mesh.normals.size())) mesh.normals.clear();
  if (mesh.topology == Topology::Triangles) weld(mesh);
  if (mesh.normals.empty()) add_normals(mesh);
  if (materials[material].has(Map::Normal)) add_tangents(mesh, 0);
  return {seal(std::move(mesh)), material, {}};
}

}  // namespace limn
