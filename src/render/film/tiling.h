#pragma once

#include "render/film/effects.h"
#include "render/raster/frame.h"

namespace limn {

/// A way of filling canvases with a frame's light.
struct Painter {
  /// Returns whether anything but an empty background was seen.
  std::function<bool(Canvas&)> paint;
  int margin = 0;               // how many pixels at the edge of a canvas it may leave inexact
  bool needs_overview = false;  // whether a pixel depends on distant ones
  /// If it can write finished pixels: those outside which it draws nothing.
  std::optional<Rect> finishes = {};
};

/// Paints the picture's colour images tile by tile, with the scene's effects.
void paint_in_tiles(Gpu& gpu, const Frame& frame, const Painter& painter, Effects& effects,
                    const PictureRequest& request, Picture& picture);

}  // namespace limn
