#pragma once

#include <map>

#include "load/assets.h"
#include "load/json.h"

namespace limn::scene_file {

/// A path in a scene file, which is relative to that file.
Path path_from(Field field);

/// Opens the files that scene files include, each once, and refuses loops.
class Includes {
 public:
  /// `file` is the outermost.
  Includes(Assets& assets, const Path& file);

  /// The roots of a file's includes, deepest first, and last the file's own.
  std::vector<Field> roots_of(Field root);

  /// The root of the file that `name` names. Call `leave` when done with it.
  Field enter(Field name);
  void leave() { entered_.pop_back(); }

 private:
  void flatten(Field root, std::vector<Field>& roots);

  Assets& assets_;
  std::map<Path, std::unique_ptr<Document>> documents_;
  std::vector<Path> entered_;
};

}  // namespace limn::scene_file
