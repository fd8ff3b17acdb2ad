#pragma once

#include <set>

#include "load/scene_file/scene_file.h"

namespace limn {

/// Finds the files that inputs name, whether or not limn would read them, without loading the inputs. It never fails:
/// what is damaged names as much as can be made out.
class NameScan {
 public:
  /// A model or a scene file.
  void add_input(const Path& path, const AssetPolicy& policy);
  /// `folder` is that of the scene file which it changes.
  void add_override(const Override& change, const Path& folder, const AssetPolicy& policy);

  /// Those that exist, by identity. Each file is searched once, however many inputs lead to it.
  std::set<Path> files;
  /// The pictures that a camera file describes, which limn may be asked to make.
  std::set<Path> camera_pictures;

 private:
  void add_json(std::string_view text, const Path& folder, const AssetPolicy& policy);
  void add_model(const Path& path, const AssetPolicy& policy);

  std::set<Path> searched_;
};

}  // namespace limn
