#pragma once

#include "render/frame.h"
#include "render/list_shader.h"
#include "render/resolve.h"
#include "render/trace/denoiser.h"
#include "render/trace/paths.h"

namespace limn {

/// Makes pictures of high quality. Embree finds what rays meet, and the GLSL materials shade those points in waves.
/// Pixels take samples in rounds for as long as they are noisy, and a filter removes the noise that is left.
class PathTracer {
 public:
  /// The light in one rectangle of `view`, which is the shot's at any size. Its pixels are the same however the picture
  /// is cut, and for any number of threads.
  Image<Mix> render(const Frame& frame, const View& view, const Rect& rect);
  /// Whether anything but an empty background was seen since the last call.
  bool take_drew() { return std::exchange(drew_, false); }

 private:
  void sample_rows(const Frame& frame, const Rect& rows);
  void run_round(const Frame& frame, const std::vector<Rect>& blocks, int round, int count);
  void trace(const Frame& frame, const std::vector<Rect>& blocks, const std::vector<CameraSample>& cameras);
  void develop_rows(const Frame& frame, const Rect& rows, const Rect& rect, Image<Mix>& image);
  void add_background(const Frame& frame, const Rect& rect, Image<Mix>& image);
  Tally& tally_at(ivec2 pixel) { return tallies_.at(pixel.x - window_.low.x, pixel.y - window_.low.y); }

  TracedScene scene_;
  WaveShader shader_;
  ListShader background_shader_;
  Denoiser denoiser_;
  Rect window_;  // the pixels that have tallies, a band that moves down the rectangle
  Image<Tally> tallies_;
  View view_;
  bool drew_ = false;
  bool geometry_moves_ = false;  // while the shutter is open
};

}  // namespace limn
