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

/// The name after a map's options.
std::string read_image_name(Statement& statement) {
  static const std::map<std::string, int> most_values = {
      {"-blendu", 1},  {"-blendv", 1}, {"-bm", 1}, {"-boost", 1}, {"-cc", 1}, {"-clamp", 1},  {"-colorspace", 1},
      {"-imfchan", 1}, {"-mm", 2},     {"-o", 3},  {"-s", 3},     {"-t", 3},  {"-texres", 1}, {"-type", 1}};
  for (;;) {
    std::string name(statement.name());
    const auto option = most_values.find(lower_case(std::string(statement.word())));
    if (option == most_values.end()) return name;
    statement.word();
    for (int value = 1; value < option->second; ++value) statement.maybe_number();
  }
}

bool is_map(const std::string& keyword) {
  return keyword.starts_with("map_") || keyword == "bump" || keyword == "norm" || keyword == "disp" ||
         keyword == "decal" || keyword == "refl";
}

void read_value(const std::string& keyword, Statement& statement, ClassicMaterial& material) {
  const auto read = [&](float& value) { value = float(statement.maybe_number().value_or(value)); };
  if (keyword == "kd") material.diffuse = read_color(statement);
  if (keyword == "ke") material.emissive = read_color(statement).value_or(vec3(0));
  if (keyword == "ns") read(material.shininess);
  if (keyword == "pr") read(material.roughness);
  if (keyword == "pm") read(material.metallic);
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
  static const std::map<std::string, Texture ClassicMaterial::*> maps = {
      {"map_kd", &ClassicMaterial::color_map},    {"map_d", &ClassicMaterial::opacity_map},
      {"map_ke", &ClassicMaterial::emissive_map}, {"map_emissive", &ClassicMaterial::emissive_map},
      {"norm", &ClassicMaterial::normal_map},     {"map_kn", &ClassicMaterial::normal_map}};
  if (!files_.insert(file).second) return;
  named_files_.push_back(name);
  const Path folder = Path(replace_all(name, "\\", "/")).parent_path();
  const Bytes bytes = read_file(file);
  Definition unnamed;
  Definition* current = &unnamed;
  const auto visit = [&](Statement& statement) {
    const std::string keyword = lower_case(std::string(statement.keyword()));
    if (keyword == "newmtl") {
      current = &definitions_[std::string(statement.name())];
      current->classic.name = statement.name();
      current->classic.diffuse = vec3(0.6F);
    } else if (!is_map(keyword)) {
      read_value(keyword, statement, current->classic);
    } else if (const std::string image = read_image_name(statement); !image.empty()) {
      named_files_.push_back(folder / image);
      if (maps.contains(keyword)) current->images.emplace_back(maps.at(keyword), folder / image);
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
  const auto found = definitions_.find(name);
  if (found == definitions_.end()) return std::nullopt;
  auto& [classic, images] = found->second;
  for (const auto& [map, image] : images) classic.*map = texture(image);
  return to_material(classic);
}

}  // namespace limn
