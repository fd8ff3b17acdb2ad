#pragma once

#include <set>

#include "load/companions.h"
#include "load/meshes/classic_material.h"

namespace limn {

/// The materials of an OBJ file's MTL files. Only those that are used have their images read.
class MaterialLibrary {
 public:
  explicit MaterialLibrary(Companions& companions) : companions_(companions) {}

  /// Reads the files that one `mtllib` statement names.
  void add(const std::string& names);
  /// Empty if no file defines it.
  std::optional<Material> material(const std::string& name);

  [[nodiscard]] bool is_complete() const { return is_complete_; }
  /// The MTL files, and the images of every kind of map in them.
  [[nodiscard]] const std::vector<std::string>& named_files() const { return named_files_; }

 private:
  struct MapStatement {
    TextureUse ClassicMaterial::*map = nullptr;
    std::string image;
    TextureUse use;  // without its texture
  };
  struct Definition {
    ClassicMaterial classic;
    std::vector<MapStatement> maps;
  };

  void read(const std::string& name, const Path& file);
  Texture texture(const std::string& name);

  Companions& companions_;
  bool is_complete_ = true;  // no file is missing
  std::set<Path> files_;
  std::map<std::string, Definition> definitions_;
  std::map<std::string, Texture> textures_;
  std::vector<std::string> named_files_;
};

}  // namespace limn
