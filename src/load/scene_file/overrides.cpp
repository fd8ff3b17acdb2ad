#include "load/scene_file/overrides.h"

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "load/scene_file/includes.h"

namespace limn::scene_file {
namespace {

bool names_a_file(std::string_view key) {
  return key == "file" || key == "shader" || key == "environment" || key == "image" || key.ends_with("Map");
}

/// A value of an included file, with its paths made to work from any other.
Json movable(Field field, std::string_view key, bool holds_files = false) {
  if (field.is_text() && (holds_files || names_a_file(key)) && Path(field.text()).has_extension()) {
    return std::filesystem::absolute(path_from(field));
  }
  Json copy = *field.json();
  if (!field.is_object()) return copy;
  for (const auto& [name, member] : field.members()) copy[name] = movable(member, name, key == "textures");
  return copy;
}

class Expander {
 public:
  Expander(const Override& change, Document& document, Assets& assets)
      : change_(change), document_(document), includes_(assets, document.file()) {}

  void apply() {
    std::string pointer = change_.pointer;
    if (pointer.starts_with("/camera/") && !follow_camera_name(pointer)) return;
    const std::vector<std::string_view> steps = split(pointer, "/");
    std::string reached;
    for (size_t i = 1; i + 1 < steps.size() && steps[0].empty(); ++i) {
      reached += "/" + std::string(steps[i]);
      const bool replaces_included = (i == 1 && steps[1] == "environment") || (i == 2 && steps[1] == "materials");
      if (!at(reached) && replaces_included) copy_from_includes(reached);
      const Field value = at(reached);
      if (!value) continue;
      const bool is_bare_position = value.is_list() && steps[i - 1] == "instances" && !parse_number<int>(steps[i + 1]);
      if (is_bare_position) set(reached, {{"position", *value.json()}});
      if (value.json()->is_primitive()) set(reached, written_out(value, steps[i - 1], steps[i], steps[i + 1]));
    }
    document_.set(pointer, change_.json, change_.origin);
  }

 private:
  [[nodiscard]] Field at(const std::string& pointer) const { return at(document_.root(), pointer); }

  static Field at(Field field, std::string_view pointer) {
    for (const std::string_view step : split(pointer.substr(1), "/")) {
      const std::string key = replace_all(replace_all(std::string(step), "~1", "/"), "~0", "~");
      field = field.is_list() ? field.item(parse_number<size_t>(key).value_or(SIZE_MAX))
                              : (field.is_object() ? field[key] : Field());
    }
    return field;
  }

  void set(const std::string& pointer, const Json& value) {
    document_.set(pointer, value.dump(-1, ' ', false, Json::error_handler_t::replace), change_.origin);
  }

  /// In the document, or else in the include that would win.
  Field in_any_file(const std::string& pointer) {
    Field found;
    for (const Field root : includes_.roots_of(document_.root())) found = at(root, pointer) ? at(root, pointer) : found;
    return found;
  }

  void copy_from_includes(const std::string& pointer) {
    if (const Field included = in_any_file(pointer)) set(pointer, movable(included, split(pointer, "/").back()));
  }

  static std::string step_to(const std::string& name) {
    return "/" + replace_all(replace_all(name, "~", "~0"), "/", "~1");
  }

  /// A change to a camera that is chosen by name goes to that camera. Returns false if there is nothing to change.
  bool follow_camera_name(std::string& pointer) {
    const Field name = in_any_file("/camera");
    if (!name.is_text()) return true;
    const std::string named = "/cameras" + step_to(name.text());
    if (!in_any_file(named)) {
      if (pointer == "/camera/margin") return false;  // a model's camera is not fitted
      bad_input("{}: the camera \"{}\" is not one of the scene's `cameras`, so {} cannot change it", change_.origin,
                name.text(), pointer);
    }
    pointer.replace(0, std::string_view("/camera").size(), named);
    return true;
  }

  /// The table or list that `value`, the member `key` of `parent`, stands for. `next` is the member to be set in it.
  Json written_out(Field value, std::string_view parent, std::string_view key, std::string_view next) {
    const Json& plain = *value.json();
    if (key == "animation") return {{"clip", plain}};
    if (plain.is_null() || plain.is_boolean() || key == "background") return nullptr;  // the new value replaces it
    if (key == "turntable") return {{"frames", plain}};
    if (key == "include") return Json::array({plain});
    if (key == "environment" && plain == "studio") return next == "color" ? Json{{"file", plain}} : Json::object();
    if (key == "environment" && plain == "none") {
      return next == "file" || next == "color" ? Json::object() : Json{{"color", {0, 0, 0}}};
    }
    if (value.is_text() && (key == "material" || parent == "materials")) {
      const Field material = in_any_file("/materials" + step_to(value.text()));
      if (!material) value.fail("no material is named \"{}\"", value.text());
      return movable(material, key);
    }
    if (value.is_text() && (names_a_file(key) || parent == "passes" || parent == "textures")) return {{"file", plain}};
    if (value.is_number() && key == "scale") return Json::array({plain, plain, plain});
    if (value.is_number() && (key == "repeat" || (key == "size" && parent == "output")))
      return Json::array({plain, plain});
    bad_input("{}: {} is {}, which has no part \"{}\"; set the whole value", change_.origin, key, value.dump(), next);
  }

  const Override& change_;
  Document& document_;
  Includes includes_;
};

}  // namespace

void apply_override(const Override& change, Document& document, Assets& assets) {
  const Field present = change.yields ? document.root().path(change.pointer.substr(1)) : Field();
  if (!present || present.dump() == "false") Expander(change, document, assets).apply();
}

}  // namespace limn::scene_file
