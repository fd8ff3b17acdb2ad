#include "load/scene_file/scene_file.h"

#include "load/scene_file/overrides.h"
#include "load/scene_file/tables.h"

namespace limn {

SceneSource open_scene(const Path& input, const Path& stage, const std::vector<Override>& overrides, Assets& assets,
                       const std::string& label) {
  const bool is_scene = extension_of(input) == ".json";
  const Path file = is_scene ? input : stage;
  const auto document =
      std::make_shared<Document>(file.empty() ? "{}" : std::string(as_text(assets.bytes(file))), file);
  if (!document->root().is_object()) document->root().expected("an object");
  if (!is_scene) {
    (void)document->root()["objects"].size();
    (void)assets.model(input);  // so that its errors name it, and not a place in the stage
    document->add_object(std::filesystem::absolute(input), input.stem(), label);
  }
  for (const Override& change : overrides) scene_file::apply_override(change, *document, assets);
  const auto memory = std::make_shared<scene_file::Memory>();
  return [document, memory, &assets](Moment moment) {
    scene_file::Reading reading(assets, *memory, moment);
    std::error_code ignored;
    reading.including = {std::filesystem::canonical(document->file(), ignored)};
    auto scene = std::make_shared<const Scene>(scene_file::read_scene(document->root(), reading));
    std::erase_if(memory->by_value, [&](const auto& entry) { return !reading.values_used.contains(entry.first); });
    return scene;
  };
}

}  // namespace limn
