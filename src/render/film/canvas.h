#pragma once

#include "image/picture.h"

namespace limn {

/// A rectangle of pixels on their way to the picture. An image that is not needed is empty.
struct Canvas {
  Rect rect;
  ivec2 picture_size{0};
  bool is_overview = false;  // a small picture of the whole, which the tiles that follow may read
  FloatImage display = {};   // tone mapped
  FloatImage linear = {};
  ByteImage* finished = nullptr;  // the whole picture, if pixels can go straight there instead

  [[nodiscard]] bool is_whole() const { return rect == Rect{ivec2(0), picture_size}; }
};

/// Copies `rect` of the canvas into those of the picture's colour images that are not empty.
void deliver(const Canvas& canvas, const Rect& rect, int dither_levels, Picture& picture);

}  // namespace limn
