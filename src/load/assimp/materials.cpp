#include "load/assimp/materials.h"

#include <cstring>
#include <span>

#include "base/text.h"
#include "load/meshes/classic_material.h"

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
      } else if ((property->mType == aiPTI_Float) != std::is_integral_v<Value> &&
                 property->mDataLength >= sizeof(Value)) {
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
  MaterialImporter(const aiScene& source, Companions& companions)
      : source_(source),
        companions_(companions),
        is_blenders_(std::string_view(metadata<aiString>(source, "SourceAsset_Generator").value_or(aiString()).data)
                         .starts_with("Blender")) {}

  std::optional<Material> import(const Properties& given) {
    ClassicMaterial classic;
    classic.name = given.get<std::string>(AI_MATKEY_NAME).value_or(AI_DEFAULT_MATERIAL_NAME);
    classic.diffuse = given.get<vec3>(AI_MATKEY_BASE_COLOR);
    if (!classic.diffuse) classic.diffuse = given.get<vec3>(AI_MATKEY_COLOR_DIFFUSE);
    classic.emissive = given.get<vec3>(AI_MATKEY_COLOR_EMISSIVE).value_or(vec3(0));
    classic.metallic = given.get<float>(AI_MATKEY_METALLIC_FACTOR);
    classic.shininess = given.get<float>(AI_MATKEY_SHININESS).value_or(0);
    // Assimp makes up a roughness from the shininess, which is 0 or less from 100 on.
    if (const float roughness = given.get<float>(AI_MATKEY_ROUGHNESS_FACTOR).value_or(0); roughness > 0)
      classic.roughness = roughness;
    classic.opacity =
        given.get<float>(AI_MATKEY_OPACITY).value_or(1 - given.get<float>(AI_MATKEY_TRANSPARENCYFACTOR).value_or(0));
    // The PBR maps of Maya and 3ds Max come first.
    classic.color_map = map(given, {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE});
    classic.relief_map = map(given, {aiTextureType_NORMAL_CAMERA, aiTextureType_NORMALS, aiTextureType_HEIGHT});
    classic.emissive_map = map(given, {aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE});
    classic.opacity_map = map(given, {aiTextureType_OPACITY});
    classic.metallic_map = map(given, {aiTextureType_METALNESS});
    classic.roughness_map = map(given, {aiTextureType_DIFFUSE_ROUGHNESS});
    classic.occlusion_map = map(given, {aiTextureType_AMBIENT_OCCLUSION});
    // Blender writes its roughness where others have glossiness.
    (is_blenders_ && !classic.roughness_map.texture ? classic.roughness_map : classic.glossiness_map) =
        map(given, {aiTextureType_SHININESS});
    if (classic.name == AI_DEFAULT_MATERIAL_NAME && !classic.color_map.texture) return std::nullopt;
    return to_material(classic);
  }

 private:
  /// The first of these kinds that the material has.
  TextureUse map(const Properties& given, std::initializer_list<aiTextureType> types) {
    const auto wrap = [](std::optional<int32_t> given_mode) {
      const int32_t mode = given_mode.value_or(aiTextureMapMode_Wrap);
      if (mode == aiTextureMapMode_Mirror) return Wrap::Mirror;
      return mode == aiTextureMapMode_Clamp || mode == aiTextureMapMode_Decal ? Wrap::Clamp : Wrap::Repeat;
    };
    TextureUse use;
    for (const aiTextureType type : types) {
      use.texture = texture(given.get<std::string>(AI_MATKEY_TEXTURE(type, 0)).value_or(""));
      if (!use.texture) continue;
      use.uv_set =
          std::clamp(given.get<int32_t>(AI_MATKEY_UVWSRC(type, 0)).value_or(0), 0, AI_MAX_NUMBER_OF_TEXTURECOORDS - 1);
      use.sampling.wrap_u = wrap(given.get<int32_t>(AI_MATKEY_MAPPINGMODE_U(type, 0)));
      use.sampling.wrap_v = wrap(given.get<int32_t>(AI_MATKEY_MAPPINGMODE_V(type, 0)));
      if (const auto moved = given.get<std::array<vec2, 2>>(AI_MATKEY_UVTRANSFORM(type, 0))) {
        const auto& [translation, scaling] = *moved;
        // Blender writes the size of a tile, and the others how often it repeats.
        const bool is_size = is_blenders_ && scaling.x != 0 && scaling.y != 0;
        set_upward_transform(use, is_size ? 1.0F / scaling : scaling, translation);
      }
      break;
    }
    return use;
  }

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
  bool is_blenders_;
  std::map<std::string, Texture> textures_;
};

}  // namespace

std::map<size_t, Material> import_materials(const aiScene& source, Companions& companions) {
  std::vector<bool> used(source.mNumMaterials);
  for (const aiMesh* mesh : std::span(source.mMeshes, source.mNumMeshes)) {
    if (mesh->mMaterialIndex < used.size()) used[mesh->mMaterialIndex] = true;
  }
  MaterialImporter importer(source, companions);
  std::map<size_t, Material> materials;
  for (size_t i = 0; i < used.size(); ++i) {
    if (!used[i]) continue;
    if (const std::optional<Material> material = importer.import(Properties(*source.mMaterials[i])))
      materials[i] = *material;
  }
  return materials;
}

}  // namespace limn
