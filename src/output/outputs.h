#pragma once

#include "image/picture.h"
#include "output/pattern.h"
#include "scene/scene.h"

namespace limn {

enum class Pass { Color, Depth, Id, Normal, CameraNormal, Position, Albedo, Uv, Flow, Labels, Cameras, Coco, Sheet };
enum class Format { Png, Jpeg, Webp, Exr, Npy, Tga, Bmp, Hdr, Flo, JsonText, Folder, Mp4, Webm, Gif };

/// Fails if a file of this format cannot hold a picture of this size.
void check_size(Format format, glm::i64vec2 size);

/// One -o option.
struct Output {
  /// Parses [PASS=]PATTERN, and checks that the format can hold the pass.
  explicit Output(const std::string& argument);

  Pass pass = Pass::Color;
  bool is_preview = false;
  Format format = Format::Png;
  Pattern pattern{""};
  bool to_stdout = false;
  bool is_video = false;  // a WebP becomes one where several frames share its name

  /// Whether many pictures go into one file.
  [[nodiscard]] bool gathers() const { return is_video || to_stdout || pass >= Pass::Cameras; }
  /// Whether the pictures of several jobs may.
  [[nodiscard]] bool spans_jobs() const {
    return pass >= Pass::Coco && !pattern.has(Pattern::Slot::Name) && !pattern.has(Pattern::Slot::Ext);
  }

  void add_to(PictureRequest& request, const OutputSettings& settings) const;
};

}  // namespace limn
