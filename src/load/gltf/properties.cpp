#include "load/gltf/properties.h"

namespace limn::gltf {
namespace {

using Values = std::span<const double>;

std::string extension(std::string_view path) { return fmt::format("extensions/KHR_materials_{}", path); }

template <class Value>
void assign(Value& value, Values values) {
  auto* floats = reinterpret_cast<float*>(&value);
  for (size_t i = 0; i < floats_in<Value>; ++i) floats[i] = float(std::clamp(values[i], -1e30, 1e30));
}

template <class Owner, class Value, class Base>
Property<Owner> member(std::string path, Value Base::*field) {
  return {std::move(path), floats_in<Value>, [field](Owner& owner, Values values) { assign(owner.*field, values); }};
}

template <class Value>
Property<Material> factor(std::string path, Value Factors::*field) {
  return member<Material>(std::move(path), field);
}

Property<Material> color_with_alpha(std::string path, Lighting lighting) {
  return {std::move(path), 4, [lighting](Material& material, Values values) {
            if ((material.lighting == Lighting::SpecularGlossiness) != (lighting == Lighting::SpecularGlossiness))
              return;
            assign(material.color, values);
            assign(material.opacity, values.subspan(3));
          }};
}

template <class Value>
Property<Material> texture_transform(const std::string& texture, Map map, const char* name, Value TextureUse::*field) {
  return {fmt::format("{}/extensions/KHR_texture_transform/{}", texture, name), floats_in<Value>,
          [map, field](Material& material, Values values) {
            if (material.has(map)) assign(material.maps[map].*field, values);
          }};
}

std::vector<Property<Material>> material_properties() {
  std::vector<Property<Material>> all = {
      color_with_alpha("pbrMetallicRoughness/baseColorFactor", Lighting::Pbr),
      factor("pbrMetallicRoughness/metallicFactor", &Factors::metallic),
      factor("pbrMetallicRoughness/roughnessFactor", &Factors::roughness),
      factor("normalTexture/scale", &Factors::normal_scale),
      factor("occlusionTexture/strength", &Factors::occlusion_strength),
      factor("emissiveFactor", &Factors::emissive),
      factor("alphaCutoff", &Factors::alpha_cutoff),
      factor(extension("emissive_strength/emissiveStrength"), &Factors::emissive_strength),
      factor(extension("ior/ior"), &Factors::ior),
      factor(extension("specular/specularFactor"), &Factors::specular),
      factor(extension("specular/specularColorFactor"), &Factors::specular_color),
      factor(extension("clearcoat/clearcoatFactor"), &Factors::clearcoat),
      factor(extension("clearcoat/clearcoatRoughnessFactor"), &Factors::clearcoat_roughness),
      factor(extension("clearcoat/clearcoatNormalTexture/scale"), &Factors::clearcoat_normal_scale),
      factor(extension("sheen/sheenColorFactor"), &Factors::sheen_color),
      factor(extension("sheen/sheenRoughnessFactor"), &Factors::sheen_roughness),
      factor(extension("transmission/transmissionFactor"), &Factors::transmission),
      factor(extension("volume/thicknessFactor"), &Factors::thickness),
      factor(extension("volume/attenuationDistance"), &Factors::attenuation_distance),
      factor(extension("volume/attenuationColor"), &Factors::attenuation_color),
      factor(extension("diffuse_transmission/diffuseTransmissionFactor"), &Factors::translucency),
      factor(extension("diffuse_transmission/diffuseTransmissionColorFactor"), &Factors::translucency_color),
      factor(extension("dispersion/dispersion"), &Factors::dispersion),
      factor(extension("iridescence/iridescenceFactor"), &Factors::iridescence),
      factor(extension("iridescence/iridescenceIor"), &Factors::iridescence_ior),
      factor(extension("iridescence/iridescenceThicknessMinimum"), &Factors::iridescence_thinnest),
      factor(extension("iridescence/iridescenceThicknessMaximum"), &Factors::iridescence_thickest),
      factor(extension("anisotropy/anisotropyStrength"), &Factors::anisotropy),
      factor(extension("anisotropy/anisotropyRotation"), &Factors::anisotropy_rotation),
      color_with_alpha(extension("pbrSpecularGlossiness/diffuseFactor"), Lighting::SpecularGlossiness),
      factor(extension("pbrSpecularGlossiness/specularFactor"), &Factors::specular_color),
      factor(extension("pbrSpecularGlossiness/glossinessFactor"), &Factors::glossiness),
  };
  for (const auto& [path, map] : texture_paths()) {
    all.push_back(texture_transform(path, map, "offset", &TextureUse::offset));
    all.push_back(texture_transform(path, map, "rotation", &TextureUse::rotation));
    all.push_back(texture_transform(path, map, "scale", &TextureUse::scale));
  }
  return all;
}

}  // namespace

std::vector<double> read_numbers(Field value, std::string_view name, size_t width, Companions& companions) {
  if (width == 1) return {value.number()};
  const bool is_other_color = width >= 3 && value.is_list() && value.size() == (width == 3 ? 4 : 3);
  if (!is_other_color) return value.numbers(width);
  companions.warn(fmt::format("{} has {} numbers where glTF asks for {}", name, value.size(), width));
  std::vector<double> numbers = value.numbers();
  numbers.resize(width, 1);
  return numbers;
}

const std::vector<std::pair<std::string, Map>>& texture_paths() {
  static const std::vector<std::pair<std::string, Map>> paths = {
      {"pbrMetallicRoughness/baseColorTexture", Map::Color},
      {"pbrMetallicRoughness/metallicRoughnessTexture", Map::MetallicRoughness},
      {"normalTexture", Map::Normal},
      {"occlusionTexture", Map::Occlusion},
      {"emissiveTexture", Map::Emissive},
      {extension("specular/specularTexture"), Map::Specular},
      {extension("specular/specularColorTexture"), Map::SpecularColor},
      {extension("clearcoat/clearcoatTexture"), Map::Clearcoat},
      {extension("clearcoat/clearcoatRoughnessTexture"), Map::ClearcoatRoughness},
      {extension("clearcoat/clearcoatNormalTexture"), Map::ClearcoatNormal},
      {extension("sheen/sheenColorTexture"), Map::SheenColor},
      {extension("sheen/sheenRoughnessTexture"), Map::SheenRoughness},
      {extension("transmission/transmissionTexture"), Map::Transmission},
      {extension("volume/thicknessTexture"), Map::Thickness},
      {extension("iridescence/iridescenceTexture"), Map::Iridescence},
      {extension("iridescence/iridescenceThicknessTexture"), Map::IridescenceThickness},
      {extension("anisotropy/anisotropyTexture"), Map::Anisotropy},
      {extension("diffuse_transmission/diffuseTransmissionTexture"), Map::Translucency},
      {extension("diffuse_transmission/diffuseTransmissionColorTexture"), Map::TranslucencyColor},
      {extension("pbrSpecularGlossiness/diffuseTexture"), Map::Color},
      {extension("pbrSpecularGlossiness/specularGlossinessTexture"), Map::SpecularGlossiness},
  };
  return paths;
}

template <>
const std::vector<Property<Material>>& properties() {
  static const std::vector<Property<Material>> all = material_properties();
  return all;
}

template <>
const std::vector<Property<Light>>& properties() {
  static const std::vector<Property<Light>> all = {
      member<Light>("color", &Light::color),
      member<Light>("intensity", &Light::intensity),
      member<Light>("range", &Light::range),
      {"spot/innerConeAngle", 1,
       [](Light& light, Values v) { light.inner_angle = float(glm::degrees(std::clamp(v[0], 0.0, pi / 2))); }},
      {"spot/outerConeAngle", 1,
       [](Light& light, Values v) { light.outer_angle = float(glm::degrees(std::clamp(v[0], 0.0, pi / 2))); }},
  };
  return all;
}

template <>
const std::vector<Property<NamedCamera>>& properties() {
  const auto set_near = [](NamedCamera& named, Values v) { named.camera.near = std::max(v[0], 0.0); };
  const auto set_far = [](NamedCamera& named, Values v) { named.camera.far = v[0] > 0 ? v[0] : infinity; };
  static const std::vector<Property<NamedCamera>> all = {
      {"perspective/znear", 1, set_near},
      {"perspective/zfar", 1, set_far},
      {"orthographic/znear", 1, set_near},
      {"orthographic/zfar", 1, set_far},
      {"perspective/yfov", 1,
       [](NamedCamera& named, Values v) { named.camera.fov = std::clamp(glm::degrees(v[0]), 1e-3, 179.0); }},
      {"orthographic/ymag", 1,
       [](NamedCamera& named, Values v) { named.camera.height = std::max(2 * std::abs(v[0]), 1e-12); }},
  };
  return all;
}

}  // namespace limn::gltf
