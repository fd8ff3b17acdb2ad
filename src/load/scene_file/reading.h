#pragma once

#include <map>
#include <typeindex>

#include "load/scene_file/includes.h"
#include "load/scene_file/timeline.h"
#include "scene/scene.h"

namespace limn::scene_file {

/// A material that has been read, for all who name it.
struct KnownMaterial {
  MaterialRef first;
  const MaterialRef* current = nullptr;  // if it changes
  uint64_t first_draw = 0;
};

/// The state of loading a scene file. Channels may hold on to the first three members, which outlive it.
struct Reading {
  Reading(Assets& files, Includes& included, Timeline& channels)
      : assets(files), includes(included), timeline(channels) {}

  Assets& assets;
  Includes& includes;
  Timeline& timeline;
  Path input;  // the scene file, or the model that is rendered without one or on a stage
  double fps = 24;
  uint64_t seed = 0;

  // Settings for every model that has none of its own.
  Field clip;
  Field variant;
  std::optional<bool> z_up;

  std::vector<std::map<std::string_view, Field>> material_scopes;  // innermost last
  std::map<const Json*, KnownMaterial> materials;
  std::vector<std::string> masks;
  const Object* parent = nullptr;
  int depth = 0;

  // What has been met so far.
  uint64_t draws = 0;
  size_t objects = 0;
  double last_key = 0;
  double longest_clip = 0;
  bool has_lights = false;
  bool shaders_read_time = false;
  std::vector<std::shared_ptr<const Model>> models;

  /// Has `read` set `value` from `field`. Fields that say the same thing share one result unless it changes with time,
  /// so that their objects are drawn together. `salt` stands for anything else that it depends on.
  template <class Value, class Read>
  void read_shared(Field field, uint64_t salt, std::shared_ptr<const Value>& value, const Read& read) {
    const Hash key = Hash().add(salt).add_text(field.dump()).add_text(field.document().file().native());
    auto& known = shared_[{typeid(Value), key.value()}];
    if (known) return timeline.replace(value, std::static_pointer_cast<const Value>(known));
    const Timeline::Mark start = timeline.mark();
    read();
    if (!timeline.has_channels_since(start)) known = value;
  }

 private:
  std::map<std::pair<std::type_index, uint64_t>, std::shared_ptr<const void>> shared_;
};

}  // namespace limn::scene_file
