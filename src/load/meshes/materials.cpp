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
  MaterialImporter(const aiScene& source, Companions& companions) : source_(source), companions_(companions) {}

  Material import(const Properties& given) {
    const auto map = [&](aiTextureType type) {
      return texture(given.get<std::string>(AI_MATKEY_TEXTURE(type, 0)).value_or(""));
    };
    const Texture base_color = map(aiTextureType_BASE_COLOR);
    return to_material({.name = given.get<std::string>(AI_MATKEY_NAME).value_or(AI_DEFAULT_MATERIAL_NAME),
                        .diffuse = given.get<vec3>(AI_MATKEY_COLOR_DIFFUSE),
                        .emissive = given.get<vec3>(AI_MATKEY_COLOR_EMISSIVE).value_or(vec3(0)),
                        .metallic = given.get<float>(AI_MATKEY_METALLIC_FACTOR).value_or(0),
                        .roughness = given.get<float>(AI_MATKEY_ROUGHNESS_FACTOR).value_or(0),
                        .shininess = given.get<float>(AI_MATKEY_SHININESS).value_or(0),
                        .opacity = given.get<float>(AI_MATKEY_OPACITY).value_or(1),
                        .color_map = base_color ? base_color : map(aiTextureType_DIFFUSE),
                        .normal_map = map(aiTextureType_NORMALS),
                        .emissive_map = map(aiTextureType_EMISSIVE),
                        .opacity_map = map(aiTextureType_OPACITY)});
  }

 private:
  [[nodiscard]] const aiTexture* embedded(const std::string& name) const {
    const auto file_name = [](const std::string& path) { return Path(replace_all(path, "\\", "/")).filename(); };
    for (unsigned i = 0; i < source_.mNumTextures; ++i) {
      const aiTexture* texture = source_.mTextures[i];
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
      bytes = companions_.read(name);
    }
    return textures_[name] = bytes ? texture_from_file(std::move(*bytes), name) : nullptr;
  }

  const aiScene& source_;
  Companions& companions_;
  std::map<std::string, Texture> textures_;
};

}  // namespace

std::vector<Material> import_materials(const aiScene& source, Companions& companions) {
  std::vector<bool> used(source.mNumMaterials);
  for (const aiMesh* mesh : std::span(source.mMeshes, source.mNumMeshes)) {
    if (mesh->mMaterialIndex < used.size()) used[mesh->mMaterialIndex] = true;
  }
  MaterialImporter importer(source, companions);
  std::vector<Material> materials;
  for (size_t i = 0; i < used.size(); ++i) {
    materials.push_back(used[i] ? importer.import(Properties(*source.mMaterials[i])) : default_import_material());
  }
  return materials;
}

}  // namespace limn
