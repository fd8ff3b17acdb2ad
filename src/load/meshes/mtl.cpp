#include "load/meshes/mtl.h"

#include "base/text.h"
#include "load/meshes/statements.h"

namespace limn {
namespace {

/// Empty for a spectrum or another colour space. One number is a grey.
std::optional<vec3> read_color(Statement& statement) {
  const std::optional<double> red = statement.maybe_number();
  if (!red) return std::nullopt;
  const double green = statement.maybe_number().value_or(*red);
  return vec3(*red, green, statement.maybe_number().value_or(green));
}

/// A map's options, and the name after them.
struct MapOptions {
  std::string image;
  TextureUse use;
  float bump_scale = 1;
};

MapOptions read_map(Statement& statement) {
  static const std::set<std::string> of_a_word = {"-blendu",     "-blendv",  "-cc",  "-clamp",
                                                  "-colorspace", "-imfchan", "-type"};
  static const std::set<std::string> of_numbers = {"-bm", "-boost", "-mm", "-o", "-s", "-t", "-texres"};
  MapOptions options;
  vec2 scale(1);
  vec2 offset(0);
  for (;;) {
    options.image = statement.name();
    const std::string option = lower_case(std::string(statement.word()));
    if (of_a_word.contains(option)) {
      const bool is_on = lower_case(std::string(statement.word())) == "on";
      if (option == "-clamp" && is_on) options.use.sampling.wrap_u = options.use.sampling.wrap_v = Wrap::Clamp;
      continue;
    }
    if (!of_numbers.contains(option)) break;
    vec3 numbers(option == "-o" ? 0 : 1);
    for (int i = 0; i < 3; ++i) numbers[i] = float(statement.maybe_number().value_or(numbers[i]));
    if (option == "-s") scale = numbers;
    if (option == "-o") offset = numbers;
    if (option == "-bm") options.bump_scale = numbers.x;
  }
  set_upward_transform(options.use, scale, offset);
  return options;
}

/// Null for a map that is not drawn. Blender writes its roughness and metallic maps under older names.
TextureUse ClassicMaterial::*map_named(const std::string& keyword, bool is_blenders) {
  using Classic = ClassicMaterial;
  static const std::map<std::string, TextureUse Classic::*> maps = {
      {"map_kd", &Classic::color_map},     {"map_d", &Classic::opacity_map},
      {"map_ke", &Classic::emissive_map},  {"map_emissive", &Classic::emissive_map},
      {"norm", &Classic::relief_map},      {"map_kn", &Classic::relief_map},
      {"bump", &Classic::relief_map},      {"map_bump", &Classic::relief_map},
      {"map_ks", &Classic::specular_map},  {"map_ns", &Classic::glossiness_map},
      {"map_pr", &Classic::roughness_map}, {"map_pm", &Classic::metallic_map}};
  if (is_blenders && keyword == "map_ns") return &Classic::roughness_map;
  if (is_blenders && (keyword == "map_refl" || keyword == "refl")) return &Classic::metallic_map;
  return maps.contains(keyword) ? maps.at(keyword) : nullptr;
}

bool is_map(const std::string& keyword) {
  return keyword.starts_with("map_") || keyword == "bump" || keyword == "norm" || keyword == "disp" ||
         keyword == "decal" || keyword == "refl";
}

void read_value(const std::string& keyword, Statement& statement, bool is_blenders, ClassicMaterial& material) {
  const auto read = [&](float& value) { value = float(statement.maybe_number().value_or(value)); };
  if (keyword == "kd") material.diffuse = read_color(statement);
  if (keyword == "ke") material.emissive = read_color(statement).value_or(vec3(0));
  if (keyword == "ns") read(material.shininess);
  if (keyword == "ns" && is_blenders && !material.roughness)
    material.roughness = 1 - std::sqrt(std::clamp(material.shininess / 1000, 0.0F, 1.0F));
  if (keyword == "ks") material.specular = read_color(statement);
  if (keyword == "pr") material.roughness = statement.maybe_number();
  if (keyword == "pm") material.metallic = statement.maybe_number();
  if (keyword == "d") read(material.opacity);
  if (keyword == "tr") material.opacity = float(1 - statement.maybe_number().value_or(0));
}

}  // namespace

void MaterialLibrary::add(const std::string& names) {
  if (const std::optional<Path> file = companions_.find(names)) return read(names, *file);
  // The specification lists several files, and exporters write one name with blanks in it.
  const std::vector<std::string_view> words = split(names, " \t");
  const auto is_mtl = [](std::string_view word) { return extension_of(word) == ".mtl"; };
  if (words.size() > 1 && std::ranges::all_of(words, is_mtl)) {
    for (const std::string_view word : words) add(std::string(word));
    return;
  }
  // The two files are often renamed together.
  const std::string twin = companions_.model().stem().string() + ".mtl";
  if (const std::optional<Path> file = companions_.find(twin)) return read(twin, *file);
  is_complete_ = false;
  companions_.report_missing(names);
}

void MaterialLibrary::read(const std::string& name, const Path& file) {
  if (!files_.insert(file).second) return;
  named_files_.push_back(name);
  const Path folder = Path(replace_all(name, "\\", "/")).parent_path();
  const Bytes bytes = companions_.read_found(file);
  const bool is_blenders = as_text(bytes).starts_with("# Blender");
  Definition unnamed;
  Definition* current = &unnamed;
  const auto visit = [&](Statement& statement) {
    const std::string keyword = lower_case(std::string(statement.keyword()));
    if (keyword == "newmtl") {
      current = &definitions_[std::string(statement.name())];
      current->classic.name = statement.name();
      current->classic.diffuse = vec3(0.6F);
    } else if (!is_map(keyword)) {
      read_value(keyword, statement, is_blenders, current->classic);
    } else if (const MapOptions options = read_map(statement); !options.image.empty()) {
      named_files_.push_back(folder / options.image);
      const auto map = map_named(keyword, is_blenders);
      if (map != nullptr) current->maps.push_back({.map = map, .image = folder / options.image, .use = options.use});
      if (map == &ClassicMaterial::relief_map) current->classic.relief_scale = options.bump_scale;
    }
  };
  within(name, [&] { each_statement(bytes, visit); });
}

Texture MaterialLibrary::texture(const std::string& name) {
  if (textures_.contains(name)) return textures_[name];
  std::optional<Bytes> bytes = companions_.read(name);
  return textures_[name] = bytes ? texture_from_file(std::move(*bytes), name) : nullptr;
}

std::optional<Material> MaterialLibrary::material(const std::string& name) {
  auto found = definitions_.find(name);
  if (found == definitions_.end())
    found = std::ranges::find(definitions_, folded(name), [](const auto& item) { return folded(item.first); });
  if (found == definitions_.end()) return std::nullopt;
  ClassicMaterial& classic = found->second.classic;
  for (const MapStatement& statement : found->second.maps) {
    classic.*statement.map = statement.use;
    (classic.*statement.map).texture = texture(statement.image);
  }
  return to_material(classic);
}

}  // namespace limn
