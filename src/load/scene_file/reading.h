#pragma once

#include <map>
#include <set>

#include "load/assets.h"
#include "load/json.h"
#include "scene/sequence.h"

namespace limn::scene_file {

/// What outlives the reading of one moment, so that the next need not make it again.
struct Memory {
  struct Made {
    std::shared_ptr<const void> value;
    uint64_t salt = 0;
  };

  std::map<Path, std::unique_ptr<Document>> includes;
  std::map<const Json*, Track> tracks;
  std::map<const Json*, Made> by_field;
  std::map<uint64_t, std::shared_ptr<const void>> by_text;
  std::map<uint64_t, std::shared_ptr<const void>> by_value;
};

/// What an object takes from its parent.
struct Inherited {
  Traits traits;
  MaterialRef material;
  MeshRef mesh;
  int depth = 0;
};

/// The state of reading a scene file for one moment.
struct Reading {
  Reading(Assets& files, Memory& kept, Moment when) : assets(files), memory(kept), moment(when) {}

  Assets& assets;
  Memory& memory;
  Moment moment;
  double time = 0;
  double fps = 24;
  uint64_t seed = 0;

  // Settings for every model that has none of its own.
  Field clip;
  Field variant;
  std::optional<bool> z_up;

  std::vector<std::map<std::string_view, Field>> material_scopes;  // innermost last
  std::map<const Json*, MaterialRef> materials;
  std::vector<Path> including;
  std::vector<std::string> masks;
  Inherited inherited;
  const Json* measured = nullptr;  // the object that is being read again, for its own `fit` and `stand`

  // What has been met so far.
  size_t changing_values = 0;
  uint64_t draws = 0;
  size_t objects = 0;
  double last_key = 0;
  double longest_clip = 0;
  bool has_lights = false;
  std::vector<std::shared_ptr<const Model>> models;
  std::set<uint64_t> values_used;

  /// Builds what `field` describes, or returns what was built before if nothing in it changes with time. Fields that
  /// say the same thing share the result. `salt` stands for anything else that it depends on.
  template <class Build>
  auto remembered(Field field, uint64_t salt, const Build& build) -> decltype(build()) {
    using Value = typename decltype(build())::element_type;
    if (const auto known = memory.by_field.find(field.json()); known != memory.by_field.end()) {
      return known->second.value && known->second.salt == salt ? std::static_pointer_cast<Value>(known->second.value)
                                                               : build();
    }
    const uint64_t key = Hash().add(salt).add_text(field.dump()).add_text(field.document().file().native()).value();
    if (!memory.by_text.contains(key)) {
      const size_t before = changing_values;
      auto made = build();
      memory.by_field[field.json()] = {};
      if (changing_values != before) return made;
      memory.by_text[key] = made;
    }
    memory.by_field[field.json()] = {memory.by_text[key], salt};
    return std::static_pointer_cast<Value>(memory.by_text[key]);
  }

  /// Builds something that depends only on what `key` was made from, unless the last moment had the same.
  template <class Build>
  auto shared(const Hash& key, const Build& build) -> decltype(build()) {
    values_used.insert(key.value());
    if (!memory.by_value.contains(key.value())) memory.by_value[key.value()] = build();
    return std::static_pointer_cast<typename decltype(build())::element_type>(memory.by_value[key.value()]);
  }
};

/// A path in a scene file, which is relative to that file.
Path path_from(Field field);

/// The roots of a file's includes, deepest first, and last the file's own. Makes their materials known by name.
std::vector<Field> open_scope(Field root, Reading& reading);

/// The root of the file that `name` names. The caller takes it off `reading.including` when done with it.
Field enter_include(Field name, Reading& reading);

}  // namespace limn::scene_file
