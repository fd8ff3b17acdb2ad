#pragma once

#include "load/assets.h"
#include "scene/sequence.h"

namespace limn {

/// A change to the scene from the command line.
struct Override {
  std::string pointer;
  std::string json;
  std::string origin;   // what messages call it
  bool yields = false;  // to a value that the scene has, unless that is false
};

/// Opens `input`, which is a scene file or a model. A model joins the objects of `stage`, if there is one,
/// with the class `label` unless that is empty.
/// The files are read once, and the source plays their channels for each moment. `assets` must outlive it.
SceneSource open_scene(const Path& input, const Path& stage, const std::vector<Override>& overrides, Assets& assets,
                       const std::string& label = "");

/// The JSON Schema of scene files.
std::string scene_schema();

/// Every table of the scene format, in Markdown.
std::string scene_reference();

}  // namespace limn
