#pragma once

#include "base/parallel.h"
#include "render/raster/frame.h"
#include "render/trace/paths.h"

namespace limn {

/// The tallies of one rectangle of a picture.
struct TallyWindow {
  Rect rect;
  Image<Tally> tallies;

  Tally& at(ivec2 pixel) { return tallies.at(pixel.x - rect.low.x, pixel.y - rect.low.y); }
};

/// Follows paths until they end. The threads trace each path to its next surface, and all those points are then shaded
/// as one wave.
class WaveLoop {
 public:
  /// The arguments must outlive it.
  WaveLoop(const Frame& frame, const TracedScene& scene, WaveShader& shader, Team& team);

  /// Adds one sample for each camera to each pixel of `blocks`.
  void run(std::span<const Rect> blocks, std::span<const CameraSample> cameras, TallyWindow& window);

 private:
  /// Sorts the lanes' points into one wave and shades it. Returns false if there are none.
  bool shade_wave();

  const TracedScene& scene_;
  WaveShader& shader_;
  Team& team_;
  std::optional<GroundCatcher> ground_;
  Biases biases_;
  std::vector<Paths> lanes_;
  std::vector<std::vector<uint32_t>> slots_;  // by lane and batch: first how many points there are, then where they go
};

/// The number of samples that the scene asks for.
int sample_count(const Shot& shot);

}  // namespace limn
