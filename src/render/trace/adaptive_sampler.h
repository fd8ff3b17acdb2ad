#pragma once

#include "render/trace/wave_loop.h"

namespace limn {

/// Gives pixels samples in rounds, for as long as a round removes enough noise for its work.
class AdaptiveSampler {
 public:
  static constexpr int block_side = 4;  // a block's pixels decide together whether to take more samples

  /// The arguments must outlive it. `size` is the whole picture's. Unless the geometry moves, `scene` must be up to
  /// date.
  AdaptiveSampler(Gpu& gpu, const Frame& frame, ivec2 size, TracedScene& scene, WaveShader& shader, Team& team);

  /// `rows` starts on a block's corner.
  void sample(const Rect& rows, TallyWindow& window);

 private:
  void run_round(std::span<const Rect> blocks, int round, int count, TallyWindow& window);

  Gpu& gpu_;
  const Frame& frame_;
  ivec2 size_;
  TracedScene& scene_;
  WaveShader& shader_;
  Team& team_;
  Staging staging_;               // for geometry that moves
  std::optional<WaveLoop> loop_;  // for geometry that stands still
};

/// Whether anything but the camera moves while the shutter is open.
bool geometry_moves(const Frame& frame);

/// From 1 for a small picture to 1.8 for a large one, in which the filter has more pixels for each feature.
float roominess(const Scene& scene);

}  // namespace limn
