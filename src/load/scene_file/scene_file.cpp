#include "load/scene_file/scene_file.h"

#include "load/scene_file/overrides.h"
#include "load/scene_file/tables.h"

namespace limn {
namespace {

/// A scene and its channels, with the documents that their messages name.
struct Loaded {
  Loaded(std::unique_ptr<Document> file, const Path& input, Assets& assets)
      : document(std::move(file)), includes(assets, document->file()) {
    scene_file::Reading reading(assets, includes, timeline);
    reading.input = input;
    scene_at = scene_file::read_scene(document->root(), reading);
  }

  std::unique_ptr<Document> document;
  scene_file::Includes includes;
  scene_file::Timeline timeline;
  std::function<Scene(Moment)> scene_at;
};

}  // namespace

SceneSource open_scene(const Path& input, const Path& stage, const std::vector<Override>& overrides, Assets& assets,
                       const std::string& label) {
  const bool is_scene = extension_of(input) == ".json";
  const Path file = is_scene ? input : stage;
  auto document = std::make_unique<Document>(file.empty() ? "{}" : std::string(as_text(assets.bytes(file))), file);
  if (!document->root().is_object()) document->root().expected("an object");
  if (!is_scene) {
    (void)document->root()["objects"].size();
    (void)assets.model(input);  // so that its errors name it, and not a place in the stage
    document->add_object(std::filesystem::absolute(input), input.stem(), label);
  }
  for (const Override& change : overrides) scene_file::apply_override(change, *document, assets);
  const auto loaded = std::make_shared<Loaded>(std::move(document), std::filesystem::absolute(input), assets);
  return [loaded](Moment moment) { return std::make_shared<const Scene>(loaded->scene_at(moment)); };
}

}  // namespace limn
