#pragma once

#include "image/picture.h"
#include "render/gpu.h"
#include "scene/scene.h"

namespace limn {

/// A tile's pixels on their way from the resolve to the picture. An image that is not needed is empty.
struct Canvas {
  Rect rect;
  ivec2 picture_size{0};
  FloatImage display;
  FloatImage linear;
};

/// What happens to the finished picture: bloom, and the user's passes.
class Effects {
 public:
  /// How far past a tile the user's passes can read at full sharpness.
  static constexpr int margin = 128;

  static bool needed(const Scene& scene) { return scene.bloom || !scene.passes.empty(); }

  /// A canvas of the whole picture leaves what tiles of it need later: the glow, and what each pass was given.
  void apply(Gpu& gpu, const Scene& scene, Canvas& canvas, bool is_whole);

 private:
  void run_pass(Gpu& gpu, const Scene& scene, size_t index, Canvas& canvas, bool is_whole);

  FloatImage glow_;
  std::vector<gl::Texture> overviews_;
  gl::Target target_;
};

/// Copies `rect` of the canvas into those of the picture's colour images that are not empty.
void deliver(const Canvas& canvas, const Rect& rect, int dither_levels, Picture& picture);

}  // namespace limn
