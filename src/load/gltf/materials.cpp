#include "load/gltf/materials.h"

#include "load/gltf/properties.h"

namespace limn::gltf {
namespace {

Sampling sampling_of(const tinygltf::Sampler& sampler) {
  const auto wrap = [](int mode) {
    if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Wrap::Clamp;
    return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::Mirror : Wrap::Repeat;
  };
  // In GL's numbers, bit 0 asks for a linear filter, and among the mipmapped ones bit 1 for mixing levels.
  const auto filter = [](int mode, int bit) {
    return mode < 0 || (mode & bit) != 0 ? Filter::Linear : Filter::Nearest;
  };
  const bool mipmapped =
      sampler.minFilter != TINYGLTF_TEXTURE_FILTER_NEAREST && sampler.minFilter != TINYGLTF_TEXTURE_FILTER_LINEAR;
  return {wrap(sampler.wrapS), wrap(sampler.wrapT), filter(sampler.magFilter, 1), filter(sampler.minFilter, 1),
          mipmapped ? filter(sampler.minFilter, 2) : Filter::None};
}

class MaterialReader {
 public:
  MaterialReader(Container& container, const std::vector<tinygltf::Sampler>& samplers)
      : container_(container), root_(container.root()), samplers_(samplers) {}

  Material read(Field json) {
    Material material;
    material.name = json["name"].text_or("");
    material.metallic = material.roughness = 1;
    if (json.path("extensions/KHR_materials_pbrSpecularGlossiness")) material.lighting = Lighting::SpecularGlossiness;
    if (json.path("extensions/KHR_materials_unlit")) material.lighting = Lighting::Unlit;
    material.cull = json["doubleSided"] && json["doubleSided"].flag() ? Cull::None : Cull::Back;
    const std::string mode = json["alphaMode"].text_or("OPAQUE");
    if (mode != "OPAQUE" && mode != "MASK" && mode != "BLEND") json["alphaMode"].expected("OPAQUE, MASK or BLEND");
    if (mode != "OPAQUE") material.alpha_mode = mode == "MASK" ? AlphaMode::Mask : AlphaMode::Blend;

    for (const auto& [path, map] : texture_paths()) {
      if (material.lighting == Lighting::SpecularGlossiness && path.starts_with("pbrMetallicRoughness")) continue;
      const Field info = json.path(path);
      if (!info) continue;
      if (const TextureUse use = read_texture(info); use.texture) material.maps[map] = use;
    }
    material.translucency_has_own_color = true;
    read_properties(json, material, container_.companions());
    return material;
  }

 private:
  TextureUse read_texture(Field info) {
    const Field texture = root_["textures"].item(info.required("index").index(root_["textures"].size(), "textures"));
    const Field webp = texture.path("extensions/EXT_texture_webp/source");
    Field source = webp ? webp : texture["source"];
    if (!source) source = texture.path("extensions/KHR_texture_basisu/source");  // a fallback image has lost less
    TextureUse use;
    if (!source) container_.companions().warn("rendering without a texture that names no image");
    if (source) use.texture = image(source.index(root_["images"].size(), "images"));
    if (texture["sampler"])
      use.sampling = sampling_of(samplers_[texture["sampler"].index(samplers_.size(), "samplers")]);
    for (const Field set : {info["texCoord"], info.path("extensions/KHR_texture_transform/texCoord")}) {
      if (set) use.uv_set = int(set.integer(0, 255));
    }
    return use;
  }

  Texture image(int index) {
    if (images_.contains(index)) return images_[index];
    const Field json = root_["images"].item(index);
    std::optional<Bytes> bytes;
    std::string name = fmt::format("{}: /images/{}", container_.companions().model().string(), index);
    if (json["bufferView"]) {
      const ByteView view = container_.view(json["bufferView"].index(root_["bufferViews"].size(), "bufferViews"));
      container_.spend(json, view.size() / 16);
      bytes.emplace(view.begin(), view.end());
    } else {
      bytes = container_.read_uri(json.required("uri"));
      if (!json["uri"].text().starts_with("data:")) name += fmt::format(" ({})", json["uri"].text());
    }
    return images_[index] = bytes ? texture_from_file(std::move(*bytes), name) : nullptr;
  }

  Container& container_;
  Field root_;
  const std::vector<tinygltf::Sampler>& samplers_;
  std::map<int, Texture> images_;
};

}  // namespace

std::vector<Material> read_materials(Container& container, const std::vector<tinygltf::Sampler>& samplers) {
  MaterialReader reader(container, samplers);
  std::vector<Material> materials;
  for (const Field json : container.root()["materials"].items()) materials.push_back(reader.read(json));
  materials.push_back(reader.read({}));
  return materials;
}

}  // namespace limn::gltf
