#include "load/gltf/structure.h"

#include <nlohmann/json.hpp>

#include <set>

#include "base/caps.h"
#include "base/text.h"

namespace limn::gltf {
namespace {

const std::set<std::string_view> supported_extensions = {"EXT_mesh_gpu_instancing",
                                                         "EXT_meshopt_compression",
                                                         "EXT_texture_webp",
                                                         "KHR_animation_pointer",
                                                         "KHR_draco_mesh_compression",
                                                         "KHR_lights_punctual",
                                                         "KHR_materials_anisotropy",
                                                         "KHR_materials_clearcoat",
                                                         "KHR_materials_diffuse_transmission",
                                                         "KHR_materials_dispersion",
                                                         "KHR_materials_emissive_strength",
                                                         "KHR_materials_ior",
                                                         "KHR_materials_iridescence",
                                                         "KHR_materials_pbrSpecularGlossiness",
                                                         "KHR_materials_sheen",
                                                         "KHR_materials_specular",
                                                         "KHR_materials_transmission",
                                                         "KHR_materials_unlit",
                                                         "KHR_materials_variants",
                                                         "KHR_materials_volume",
                                                         "KHR_mesh_quantization",
                                                         "KHR_meshopt_compression",
                                                         "KHR_node_visibility",
                                                         "KHR_texture_basisu",
                                                         "KHR_texture_transform",
                                                         "KHR_xmp",
                                                         "KHR_xmp_json_ld",
                                                         "VRM"};

/// Whether the picture is the same without an optional extension: it holds metadata, sound or physics, or a second form
/// of data that the file must also have in the usual one.
bool is_harmless(std::string_view name) {
  constexpr std::array starts = {"EXT_texture_avif",
                                 "EXT_texture_astc",
                                 "MSFT_texture_dds",
                                 "MSFT_lod",
                                 "MSFT_packing_",
                                 "KHR_audio",
                                 "MSFT_audio",
                                 "OMI_audio",
                                 "OMI_physics",
                                 "OMI_collider",
                                 "KHR_physics",
                                 "KHR_implicit_shapes",
                                 "KHR_collision_shapes",
                                 "MSFT_physics",
                                 "KHR_node_selectability",
                                 "KHR_node_hoverability",
                                 "EXT_mesh_features",
                                 "EXT_instance_features",
                                 "EXT_structural_metadata",
                                 "EXT_mesh_manifold",
                                 "FB_geometry_metadata",
                                 "AGI_stk_metadata",
                                 "VRMC_vrm",
                                 "VRMC_springBone",
                                 "VRMC_node_constraint"};
  return std::ranges::any_of(starts, [&](std::string_view start) { return name.starts_with(start); });
}

using Check = std::function<void(Field)>;

/// In a path, * stands for every item of a list, % for every member of an object, and ! marks a required key.
struct Rule {
  std::string_view path;
  Check check;
};

void apply(Field field, std::string_view path, const Check& check) {
  if (!field) return;
  if (path.empty()) return check(field);
  const std::string_view step = path.substr(0, path.find('/'));
  const std::string_view rest = path.substr(std::min(step.size() + 1, path.size()));
  if (step == "*") {
    for (const Field item : field.items()) apply(item, rest, check);
  } else if (step == "%") {
    for (const auto& [key, member] : field.members()) apply(member, rest, check);
  } else {
    apply(step.starts_with('!') ? field.required(step.substr(1)) : field[step], rest, check);
  }
}

std::vector<Rule> rules(Field root) {
  const auto into = [root](const char* list) -> Check {
    return [count = root.path(list).size(), list](Field field) { (void)field.index(count, list); };
  };
  const auto between = [](int64_t least, int64_t most) -> Check {
    return [=](Field field) { (void)field.integer(least, most); };
  };
  const auto numbers = [](size_t count) -> Check { return [=](Field field) { (void)field.numbers(count); }; };
  const auto one_of = [](const std::vector<std::string>& values) -> Check {
    return [=](Field field) {
      if (std::ranges::count(values, field.dump()) == 0) field.expected("one of " + join(values));
    };
  };
  const Check offset = between(0, int64_t{1} << 40);
  const Check text = [](Field field) { (void)field.text(); };
  const Check flag = [](Field field) { (void)field.flag(); };
  const Check wrap = one_of({"10497", "33071", "33648"});
  return {
      {"scene", into("scenes")},
      {"scenes/*/nodes/*", into("nodes")},
      {"nodes/*/name", text},
      {"nodes/*/children/*", into("nodes")},
      {"nodes/*/mesh", into("meshes")},
      {"nodes/*/skin", into("skins")},
      {"nodes/*/camera", into("cameras")},
      {"nodes/*/matrix", numbers(16)},
      {"nodes/*/translation", numbers(3)},
      {"nodes/*/rotation", numbers(4)},
      {"nodes/*/scale", numbers(3)},
      {"nodes/*/weights", numbers(0)},
      {"skins/*/!joints/*", into("nodes")},
      {"skins/*/inverseBindMatrices", into("accessors")},
      {"meshes/*/weights", numbers(0)},
      {"meshes/*/!primitives/*/!attributes/%", into("accessors")},
      {"meshes/*/primitives/*/indices", into("accessors")},
      {"meshes/*/primitives/*/material", into("materials")},
      {"meshes/*/primitives/*/mode", between(0, 6)},
      {"meshes/*/primitives/*/targets/*/%", into("accessors")},
      {"accessors/*/bufferView", into("bufferViews")},
      {"accessors/*/byteOffset", offset},
      {"accessors/*/!componentType", one_of({"5120", "5121", "5122", "5123", "5125", "5126"})},
      {"accessors/*/normalized", flag},
      {"accessors/*/!count", between(0, limits::mesh_elements)},
      {"accessors/*/!type",
       one_of({"\"SCALAR\"", "\"VEC2\"", "\"VEC3\"", "\"VEC4\"", "\"MAT2\"", "\"MAT3\"", "\"MAT4\""})},
      {"accessors/*/sparse/!count", between(1, limits::mesh_elements)},
      {"accessors/*/sparse/!indices/!bufferView", into("bufferViews")},
      {"accessors/*/sparse/indices/byteOffset", between(0, INT32_MAX)},
      {"accessors/*/sparse/indices/!componentType", one_of({"5121", "5123", "5125"})},
      {"accessors/*/sparse/!values/!bufferView", into("bufferViews")},
      {"accessors/*/sparse/values/byteOffset", between(0, INT32_MAX)},
      {"samplers/*/magFilter", one_of({"9728", "9729", "9984", "9985", "9986", "9987"})},
      {"samplers/*/minFilter", one_of({"9728", "9729", "9984", "9985", "9986", "9987"})},
      {"samplers/*/wrapS", wrap},
      {"samplers/*/wrapT", wrap},
  };
}

}  // namespace

std::vector<std::string> check_extensions(Field root, Warnings& warnings) {
  const Field version = root.required("asset").required("version");
  if (!version.text().starts_with("2"))
    version.fail("this is glTF {}, and limn reads 2.0; convert it with gltf-pipeline", version.text());
  for (const Field required : root["extensionsRequired"].items()) {
    if (supported_extensions.contains(required.text())) continue;
    required.fail(
        "limn does not support the required extension {}; export the model again without it, from the program that "
        "made it or from Blender",
        required.text());
  }
  std::vector<std::string> used;
  for (const Field name : root["extensionsUsed"].items()) {
    used.push_back(name.text());
    if (!supported_extensions.contains(name.text()) && !is_harmless(name.text())) {
      warnings.push_back(fmt::format("ignoring the optional extension {}, which may change the picture", name.text()));
    }
  }
  return used;
}

tinygltf::Model read_structure(Field root) {
  for (const Rule& rule : rules(root)) apply(root, rule.path, rule.check);

  Json core = {{"asset", {{"version", "2.0"}}}};
  for (const char* section : {"scene", "scenes", "nodes", "skins", "meshes", "accessors", "samplers"}) {
    if (root[section]) core[section] = *root[section].json();
  }
  // tinygltf refuses indices without a view, as Draco's and sparse ones are. So all get the same stand-in.
  core["bufferViews"] = {{{"buffer", 0}, {"byteLength", 4}}};
  for (Json& accessor : core["accessors"]) accessor["bufferView"] = 0;

  tinygltf::Model model;
  std::string problem;
  std::string warning;
  const std::string text = core.dump();
  if (!tinygltf::TinyGLTF().LoadASCIIFromString(&model, &problem, &warning, text.data(), text.size(), "")) {
    root.fail("{}", trimmed(problem));
  }
  for (size_t i = 0; i < model.accessors.size(); ++i) {
    model.accessors[i].bufferView = int(root["accessors"].item(i)["bufferView"].number_or(-1));
  }
  return model;
}

}  // namespace limn::gltf
