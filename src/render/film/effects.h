#pragma once

#include "render/film/canvas.h"
#include "render/resources/gpu.h"
#include "scene/scene.h"

namespace limn {

/// What happens to the finished picture: bloom, and the user's passes.
class Effects {
 public:
  /// How far past a tile the user's passes can read at full sharpness.
  static constexpr int margin = 128;

  static bool needed(const Scene& scene) { return scene.bloom || !scene.passes.empty(); }

  /// A canvas of the whole picture leaves what tiles of it need later: the glow, and what each pass was given.
  void apply(Gpu& gpu, const Scene& scene, Canvas& canvas);

 private:
  void run_pass(Gpu& gpu, const Scene& scene, size_t index, Canvas& canvas);

  FloatImage glow_;
  std::vector<gl::Texture> overviews_;
  gl::Target target_;
};

}  // namespace limn
