#pragma once

#include "render/frame.h"
#include "render/list_shader.h"
#include "render/resolve.h"
#include "render/trace/adaptive_sampler.h"
#include "render/trace/denoiser.h"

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
  void develop_rows(const Frame& frame, const Rect& rows, const Rect& rect, Image<Mix>& image);
  void add_background(const Frame& frame, const View& view, const Rect& rect, Image<Mix>& image);

  TracedScene scene_;
  WaveShader shader_;
  ListShader background_shader_;
  Denoiser denoiser_;
  TallyWindow window_;  // a band that moves down the rectangle
  bool drew_ = false;
};

}  // namespace limn
