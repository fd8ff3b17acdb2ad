#pragma once

#include "render/film/film.h"
#include "render/film/tiling.h"
#include "render/raster/frame.h"
#include "render/shade/list_shader.h"
#include "render/trace/adaptive_sampler.h"
#include "render/trace/denoiser.h"

namespace limn {

/// Makes pictures of high quality. Embree finds what rays meet, and the GLSL materials shade those points in waves.
/// Pixels take samples in rounds for as long as they are noisy, and a filter removes the noise that is left.
class PathTracer {
 public:
  explicit PathTracer(Gpu& gpu) : gpu_(gpu), shader_(gpu), scene_(gpu, shader_) {}

  /// Its pixels are the same however the picture is cut, and for any number of threads. `frame` must outlive it.
  Painter painter(const Frame& frame);

 private:
  bool paint(const Frame& frame, Canvas& canvas);
  /// The light in one rectangle of `view`, which is the shot's at any size.
  Image<FilmSample> trace(const Frame& frame, const View& view, const Rect& rect);
  void filter_rows(const Frame& frame, Team& team, const Rect& rows, const Rect& rect, Image<FilmSample>& image);
  void add_background(const Frame& frame, const View& view, const Rect& rect, Image<FilmSample>& image);

  Gpu& gpu_;
  WaveShader shader_;
  TracedScene scene_;
  ListShader background_shader_;
  Denoiser denoiser_;
  TallyWindow window_;  // a band that moves down the rectangle
};

}  // namespace limn
