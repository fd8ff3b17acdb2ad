#pragma once

#include "base/parallel.h"
#include "image/image.h"
#include "render/trace/tally.h"

namespace limn {

/// Smooths one signal as far as its measured noise allows, but not across the edges of its guide. The signal is
/// divided by the guide's albedo meanwhile, so textures stay sharp. The passes are those of an à-trous filter
/// (Dammertz et al. 2010). Opposite neighbours are also judged as a pair (Rousselle et al. 2012), which keeps gradients
/// even.
class Denoiser {
 public:
  /// How many pixels away the tallies can affect a result.
  static constexpr int reach = 48;

  struct Pass {
    int step;
    float strictness;    // how much a difference counts against the noise
    bool mends = false;  // pixels on edges, which had few to trade with, borrow from smoother neighbours of any shape
  };

  /// Adds the mean of the signal to each pixel of `sum`, which has the size of `tallies`. A `strictness` above 1
  /// smooths less.
  void add_filtered(const Image<Tally>& tallies, Signal signal, float strictness, Team& team, Image<vec3>& sum);

 private:
  /// Red, green, blue and variance, each with a border so that no read needs a test.
  using Values = std::array<std::vector<float>, 4>;
  static constexpr int run = 16;  // pixels that are filtered together
  using Run = std::array<float, run>;

  /// Between a run of pixels and a run of their neighbours.
  struct Likeness {
    Run weight;
    Run most;              // the weight if nothing differed
    Run distance_in_pair;  // how much the shapes differ, when the opposite neighbour joins in
  };

  [[nodiscard]] Likeness compare(size_t first, size_t other, const Pass& pass) const;
  [[nodiscard]] size_t index(int x, int y) const;
  void load_row(const Image<Tally>& tallies, Signal signal, int y);
  void spread_variance(int y);
  void filter_row(int y, const Pass& pass);
  [[nodiscard]] vec3 despeckled(int x, int y, float most) const;

  ivec2 size_{0};
  size_t stride_ = 0;
  Values values_;
  Values next_;
  std::vector<float> first_variances_;
  std::array<std::vector<float>, 3> normals_;
  std::array<std::vector<float>, 3> positions_;
  std::vector<float> strengths_;    // of the albedo; 0 where the group is not there
  std::vector<float> sharpnesses_;  // how fast the light changes with the normal
};

}  // namespace limn
