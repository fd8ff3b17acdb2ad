#include "load/formats.h"

#include "base/text.h"
#include "load/assimp/import.h"
#include "load/cad/cad.h"
#include "load/gltf/gltf.h"
#include "load/meshes/drc.h"
#include "load/meshes/obj.h"
#include "load/meshes/ply.h"
#include "load/meshes/stl.h"
#include "load/meshes/three_mf.h"
#include "load/zipped_model.h"

namespace limn {

const std::vector<ModelFormat>& model_formats() {
  static const std::vector<ModelFormat> formats = {
      {{".glb", ".gltf", ".vrm"}, load_gltf, true},
      {{".step", ".stp"}, read_step},
      {{".3mf"}, read_3mf},
      {{".obj"}, read_obj},
      {{".fbx", ".dae"}, import_with_assimp},
      {{".ply"}, read_ply},
      {{".iges", ".igs"}, read_iges},
      {{".drc"}, read_drc},
      {{".stl"}, read_stl},
      {{".3ds", ".amf", ".off"}, import_with_assimp},
      {{".zip", ".zae"}, read_zipped_model, true},
  };
  return formats;
}

const ModelFormat* format_of(const Path& path) {
  const std::string extension = extension_of(path);
  for (const ModelFormat& format : model_formats()) {
    if (std::ranges::count(format.extensions, extension) > 0) return &format;
  }
  return nullptr;
}

std::optional<std::string> conversion_advice(const Path& path) {
  static const std::vector<std::pair<std::string_view, std::string>> advice = {
      {".usd .usda .usdc .usdz", "limn cannot read USD; import it in Blender, and export it as glTF"},
      {".blend", "limn cannot read Blender's own files; open it in Blender, and export it as glTF"},
      {".max .ma .mb .c4d .skp .ztl",
       "limn cannot read this format; export it as glTF or FBX from the program that made it"},
      {".sldprt .sldasm .ipt .iam .f3d .catpart .catproduct .x_t .3dm .fcstd",
       "limn cannot read this format; export it as STEP from the program that made it"}};
  for (const auto& [extensions, text] : advice) {
    if (std::ranges::count(split(extensions, " "), extension_of(path)) > 0) return text;
  }
  return std::nullopt;
}

Model read_model(ByteView file, Companions& companions) {
  const Path& path = companions.model();
  const ModelFormat* format = format_of(path);
  if (format == nullptr) {
    std::vector<std::string> known;
    for (const ModelFormat& each : model_formats())
      known.insert(known.end(), each.extensions.begin(), each.extensions.end());
    bad_input("{}: {}", path.string(),
              conversion_advice(path).value_or("not a kind of model that limn reads: " + join(known)));
  }
  if (file.empty()) bad_input("{}: the file is empty", path.string());
  if (as_text(file).starts_with("version https://git-lfs"))
    bad_input("{}: this is a Git LFS pointer, not the model; run `git lfs pull`", path.string());
  if (format->names_its_file) return format->read(file, companions);
  return within(path, [&] { return format->read(file, companions); });
}

}  // namespace limn
