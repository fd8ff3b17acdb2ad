#include "base/text.h"
#include "load/scene_file/tables.h"

namespace limn::scene_file {
namespace {

struct Playback {
  Field clip;
  double speed = 1;
  double offset = 0;
  bool loop = true;
};

constexpr Table<Playback> playback_table{
    "playback", "How a model plays one of its clips.", [](Properties& p, Playback& playback) {
      p("clip", playback.clip, clip_codec, "Its name or number, which alone may stand for this whole table.");
      p.required();
      p("speed", playback.speed, any_number, "Multiplies time.");
      p("offset", playback.offset, any_number, "The clip's time when the scene's is 0.");
      p("loop", playback.loop, Flag(), "Starts again after the end, rather than holding the last pose.");
    }};

void keep(Field field, Reading& /*reading*/, Field& value) { value = field; }

constexpr Custom<Field> playback_codec{[](Catalogue& catalogue) {
                                         return any_of({clip_codec.type(catalogue), playback_table.type(catalogue)});
                                       },
                                       keep};
constexpr Custom<Field> override_codec{[](Catalogue& catalogue) { return material_codec.type(catalogue); }, keep};

std::vector<std::string> clip_names(const Model& model) {
  std::vector<std::string> names;
  for (const Clip& clip : model.clips) names.push_back(clip.name.empty() ? std::to_string(names.size()) : clip.name);
  return names;
}

const Clip* find_clip(const Model& model, Field choice) {
  if (!choice) return nullptr;
  if (choice.is_flag()) return choice.flag() && !model.clips.empty() ? model.clips.data() : nullptr;
  const std::string name = choice.is_number() ? choice.dump() : choice.text();
  size_t index = std::ranges::find(model.clips, name, &Clip::name) - model.clips.begin();
  if (choice.is_number() || index == model.clips.size())
    index = parse_number<size_t>(name).value_or(model.clips.size());
  return index < model.clips.size() ? &model.clips[index] : nullptr;
}

[[noreturn]] void fail_unknown(Field choice, std::string_view what, const std::vector<std::string>& names) {
  const std::string name = choice.is_text() ? choice.text() : choice.dump();
  choice.fail("no {} is named \"{}\"; {}", what, name, suggestion(name, names));
}

bool means_all_clips(const Model& model, Field choice) {
  return choice.is_text() && choice.text() == "all" && find_clip(model, choice) == nullptr;
}

/// Each clip starts on a frame, and its last pose has a frame too.
void play_all_clips(Reading& reading, ModelUse& use) {
  std::vector<double> starts = {0};  // in frames
  for (const Clip& clip : use.model->clips)
    starts.push_back(starts.back() + std::ceil(clip.duration * reading.fps - 1e-3) + 1);
  reading.longest_clip = std::max(reading.longest_clip, starts.back() / reading.fps);
  if (use.model->clips.empty()) return;
  reading.timeline.add(use.clip, [&use, starts, fps = reading.fps](const Instant& instant) {
    size_t index = 0;
    while (index + 1 < use.model->clips.size() && instant.time * fps > starts[index + 1] - 0.5) ++index;
    use.clip = &use.model->clips[index];
    use.clip_time = instant.time - starts[index] / fps;
  });
}

void choose_clip(Field own, Reading& reading, ModelUse& use) {
  auto& playback = reading.timeline.keep(Playback{own ? own : reading.clip});
  if (own.is_object()) playback_table.read(own, reading, playback);
  if (means_all_clips(*use.model, playback.clip)) return play_all_clips(reading, use);
  use.clip = find_clip(*use.model, playback.clip);
  if (use.clip == nullptr) {
    if (own && !playback.clip.is_flag()) fail_unknown(playback.clip, "clip", clip_names(*use.model));
    return;
  }
  const double duration = use.clip->duration;
  if (playback.speed != 0) reading.longest_clip = std::max(reading.longest_clip, duration / std::abs(playback.speed));
  reading.timeline.add(use.clip_time, [&use, &playback, duration](const Instant& instant) {
    use.clip_time = playback.offset + playback.speed * instant.time;
    const bool outside = use.clip_time < 0 || float(use.clip_time) > float(duration);
    if (playback.loop && outside && duration > 0) use.clip_time = glm::mod(use.clip_time, duration);
  });
}

/// The indices of all that have this name. Fails if there are none.
template <class Named>
std::vector<size_t> all_named(const std::vector<Named>& things, const std::string& name, Field asker,
                              std::string_view what) {
  std::vector<size_t> found;
  for (size_t i = 0; i < things.size(); ++i) {
    if (things[i].name == name || name == "*") found.push_back(i);
  }
  if (!found.empty()) return found;
  std::vector<std::string> names;
  for (const Named& thing : things) {
    if (!thing.name.empty()) names.push_back(thing.name);
  }
  asker.fail("the model has no {} named \"{}\"; {}", what, name, suggestion(name, names));
}

/// `for_all` is the object's own material, if it has one.
void override_materials(const std::map<std::string, Field>& overrides, Field for_all, Reading& reading, ModelUse& use) {
  const std::vector<Material>& originals = use.model->rest.materials;
  Timeline& timeline = reading.timeline;
  const Timeline::Mark start = timeline.mark();
  std::vector<Field> bases(originals.size(), for_all);  // what a table changes, if not the model's own
  std::map<size_t, Material*> changed;
  for (const auto& [name, field] : overrides) {
    for (const size_t index : all_named(originals, name, field, "material")) {
      if (field.is_text()) {
        material_codec.read(field, reading, use.materials[index]);
        bases[index] = field;
        changed.erase(index);
        continue;
      }
      if (!changed.contains(index)) {
        changed[index] = &timeline.keep(bases[index] ? Material() : originals[index]);
        if (bases[index]) read_material_copy(bases[index], reading, *changed[index]);
      }
      material_table.read(field, reading, *changed[index]);
    }
  }
  for (const auto& [index, material] : changed) {
    MaterialRef& target = use.materials[index];
    timeline.cancel(target);
    timeline.derive(target, timeline.has_channels_since(start),
                    [&target, source = material] { target = std::make_shared<const Material>(*source); });
  }
}

}  // namespace

constinit const Custom<Field> clip_codec{
    [](Catalogue&) -> Type {
      return {"name, number or true", R"({"type":["string","integer","boolean"]})"};
    },
    keep};

void model_properties(Properties& p, ModelOptions& options) {
  p("model", options.file, file_name,
    "A file in one of the [formats](models.md) that limn reads. All uses of a file share its memory.");
  p("animation", options.clip, playback_codec,
    "The model's clip to play; `true` is its first. Default: the scene's `animation.clip`.");
  p("variant", options.variant, Text{"name"}, "One of the model's material variants. Default: the scene's.");
  p("up", options.z_up, Choice{"y|z"}, "Which of the model's axes points up. Default: the scene's.");
  p("modelLights", options.lights, Flag(), "Whether the model's own lights shine.");
  p("hide", options.hidden, list_of(Text{"names"}),
    "Nodes of the model to leave out, with their children. Default: none.");
  p("materials", options.materials, by_name(override_codec),
    "Changes the model's materials by name, or all by `*`. A table changes only what it lists; a name replaces the "
    "material. Default: none.");
}

void use_model(const ModelOptions& options, Field material_for_all, Reading& reading, Object& object) {
  ModelUse& use = object.use.emplace();
  const Path path = path_from(options.file);
  // A model's own errors name it. Only for a file that is not there does the scene matter more.
  std::error_code ignored;
  const auto load = [&] { return reading.assets.model(path); };
  use.model = std::filesystem::exists(path, ignored) ? load() : options.file.blame(load);
  if (std::ranges::count(reading.models, use.model) == 0) reading.models.push_back(use.model);
  use.lights = options.lights;
  choose_clip(options.clip, reading, use);
  use.variant = (options.variant ? options.variant : reading.variant).text_or("");
  if (options.variant && std::ranges::count(use.model->variants, use.variant) == 0)
    fail_unknown(options.variant, "variant", use.model->variants);
  for (const Field name : options.hidden) {
    for (const size_t node : all_named(use.model->rest.nodes, name.text(), name, "node"))
      use.hidden_nodes.insert(int(node));
  }
  for (size_t i = 0; material_for_all && i < use.model->rest.materials.size(); ++i)
    reading.timeline.copy(use.materials[i], object.material);
  override_materials(options.materials, material_for_all, reading, use);
  const bool is_input = options.file.text() == reading.input.native();
  const bool is_z_up = use.model->z_up || (use.model->z_up_as_input && is_input);
  if (options.z_up.value_or(reading.z_up.value_or(is_z_up))) object.content_matrix = dmat3(1, 0, 0, 0, 0, -1, 0, 1, 0);
}

void check_model_choices(const Reading& reading) {
  std::vector<std::string> clips;
  std::vector<std::string> variants;
  bool has_clip = !reading.clip || reading.clip.is_flag();
  for (const auto& model : reading.models) {
    has_clip = has_clip || find_clip(*model, reading.clip) != nullptr || means_all_clips(*model, reading.clip);
    std::ranges::copy(clip_names(*model), std::back_inserter(clips));
    std::ranges::copy(model->variants, std::back_inserter(variants));
  }
  if (!has_clip) fail_unknown(reading.clip, "clip", clips);
  if (reading.variant && std::ranges::count(variants, reading.variant.text()) == 0)
    fail_unknown(reading.variant, "variant", variants);
}

}  // namespace limn::scene_file
