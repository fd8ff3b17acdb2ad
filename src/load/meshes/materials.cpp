#include "load/meshes/materials.h"

#include <cstring>
#include <span>

#include "base/text.h"

namespace limn {
namespace {

/// Assimp's getters are in its library, which is not linked. The properties are plain data.
class Properties {
 public:
  explicit Properties(const aiMaterial& material) : all_(material.mProperties, material.mNumProperties) {}

  template <class Value>
  std::optional<Value> get(std::string_view key, unsigned semantic, unsigned /*index*/) const {
    for (const aiMaterialProperty* property : all_) {
      if (property->mKey.data != key || property->mSemantic != semantic || property->mIndex != 0) continue;
      if constexpr (std::is_same_v<Value, std::string>) {
        if (property->mType == aiPTI_String) return property->mData + sizeof(uint32_t);
      } else if (property->mType == aiPTI_Float && property->mDataLength >= sizeof(Value)) {
        Value value{};
        std::memcpy(&value, property->mData, sizeof value);
        return value;
      }
    }
    return std::nullopt;
  }

 private:
  std::span<aiMaterialProperty*> all_;
};

class MaterialImporter {
 public:
  MaterialImporter(const AssimpScene& source, Companions& companions) : source_(source), companions_(companions) {}

  Material import(const Properties& given) {
    const std::string name = given.get<std::string>(AI_MATKEY_NAME).value_or(AI_DEFAULT_MATERIAL_NAME);
    Material material = default_import_material();
    material.name = name;
    add_map(material, Map::Color, given, aiTextureType_DIFFUSE);
    add_map(material, Map::Color, given, aiTextureType_BASE_COLOR);
    if (name == AI_DEFAULT_MATERIAL_NAME && material.maps.empty()) return material;
    add_map(material, Map::Normal, given, aiTextureType_NORMALS);
    add_map(material, Map::Emissive, given, aiTextureType_EMISSIVE);

    // Exporters write any colour beside a texture, black included, and mean the texture to replace it.
    material.color =
        material.has(Map::Color) ? vec3(1) : given.get<vec3>(AI_MATKEY_COLOR_DIFFUSE).value_or(material.color);
    material.emissive =
        material.has(Map::Emissive) ? vec3(1) : given.get<vec3>(AI_MATKEY_COLOR_EMISSIVE).value_or(vec3(0));
    material.metallic = given.get<float>(AI_MATKEY_METALLIC_FACTOR).value_or(0);
    // The GGX lobe as wide as a Blinn-Phong one has an alpha of sqrt(2 / (n + 2)).
    const float shininess = given.get<float>(AI_MATKEY_SHININESS).value_or(0);
    material.roughness = shininess > 0 ? std::pow(2 / (shininess + 2), 0.25F) : 0.6F;
    if (const float stated = given.get<float>(AI_MATKEY_ROUGHNESS_FACTOR).value_or(0); stated > 0)
      material.roughness = stated;

    // An opacity of 0 comes from exporters that confuse it with transparency.
    const float opacity = given.get<float>(AI_MATKEY_OPACITY).value_or(1);
    if (opacity > 0 && opacity < 1) material.opacity = opacity;
    const bool has_mask = add_opacity_map(material, given);
    if (material.opacity < 1 || has_mask) material.alpha_mode = AlphaMode::Blend;
    return material;
  }

 private:
  void add_map(Material& material, Map map, const Properties& given, aiTextureType type) {
    const auto name = given.get<std::string>(AI_MATKEY_TEXTURE(type, 0));
    if (const Texture image = name ? texture(*name) : nullptr) material.maps[map].texture = image;
  }

  /// Folds a separate opacity image into the colour's alpha.
  bool add_opacity_map(Material& material, const Properties& given) {
    const auto name = given.get<std::string>(AI_MATKEY_TEXTURE(aiTextureType_OPACITY, 0));
    const Texture mask = name ? texture(*name) : nullptr;
    if (!mask) return false;
    Texture& color = material.maps[Map::Color].texture;
    if (color == mask) return true;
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
    color = std::make_shared<Lazy<ByteImage>>(Lazy<ByteImage>{decode, mask->cost});
    return true;
  }

  [[nodiscard]] const aiTexture* embedded(const std::string& name) const {
    const auto file_name = [](const std::string& path) { return Path(replace_all(path, "\\", "/")).filename(); };
    for (unsigned i = 0; i < source_.scene->mNumTextures; ++i) {
      const aiTexture* texture = source_.scene->mTextures[i];
      const bool is_file = texture->mHeight == 0;
      if (is_file && (name == fmt::format("*{}", i) || file_name(name) == file_name(texture->mFilename.data)))
        return texture;
    }
    return nullptr;
  }

  Texture texture(const std::string& name) {
    if (name.empty() || textures_.contains(name)) return textures_[name];
    std::optional<Bytes> bytes;
    if (const aiTexture* inside = embedded(name)) {
      const auto* data = reinterpret_cast<const uint8_t*>(inside->pcData);
      bytes.emplace(data, data + inside->mWidth);
    } else {
      bytes = companions_.read(source_.material_folder / name);
    }
    return textures_[name] = bytes ? texture_from_file(std::move(*bytes), name) : nullptr;
  }

  const AssimpScene& source_;
  Companions& companions_;
  std::map<std::string, Texture> textures_;
};

}  // namespace

Material default_import_material() {
  Material material;
  material.name = AI_DEFAULT_MATERIAL_NAME;
  material.color = {0.42F, 0.47F, 0.54F};
  material.roughness = 0.42F;
  material.cull = Cull::None;
  return material;
}

std::vector<Material> import_materials(const AssimpScene& source, Companions& companions) {
  std::vector<bool> used(source.scene->mNumMaterials);
  for (const aiMesh* mesh : std::span(source.scene->mMeshes, source.scene->mNumMeshes)) {
    if (mesh->mMaterialIndex < used.size()) used[mesh->mMaterialIndex] = true;
  }
  MaterialImporter importer(source, companions);
  std::vector<Material> materials;
  for (size_t i = 0; i < used.size(); ++i) {
    materials.push_back(used[i] ? importer.import(Properties(*source.scene->mMaterials[i]))
                                : default_import_material());
  }
  return materials;
}

}  // namespace limn
