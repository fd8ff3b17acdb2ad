#pragma once

#include <array>

#include "base/maths.h"

namespace limn {

/// One of the passes that high quality accumulates. Its random numbers are a fixed pattern, so that frames repeat
/// exactly and do not flicker.
struct Sample {
  int index = 0;
  int count = 1;

  enum class Use { Pixel, Lens, Light, Shutter, Reflection };

  /// Over all samples, these cover the unit square evenly. Each use pairs its strata with the samples differently.
  [[nodiscard]] dvec2 in_square(Use use) const {
    constexpr std::array<int64_t, 5> primes = {1, 7919, 4111, 5003,
                                               6011};  // past any count, so each gives a permutation
    const int64_t stratum = (index * primes[size_t(use)] + int(use)) % count;
    return {(double(stratum) + 0.5) / count, glm::fract(double(stratum) / std::numbers::phi + 0.1 * int(use))};
  }

  /// A single sample stays in the middle.
  [[nodiscard]] dvec2 in_disc(Use use) const {
    return count == 1 ? dvec2(0) : std::sqrt(in_square(use).x) * around(use);
  }

  /// In pixels, from a Gaussian filter.
  [[nodiscard]] dvec2 pixel_offset() const {
    constexpr double deviation = 0.4;
    return count == 1 ? dvec2(0)
                      : deviation * std::sqrt(-2 * std::log(1 - in_square(Use::Pixel).x)) * around(Use::Pixel);
  }

 private:
  [[nodiscard]] dvec2 around(Use use) const {
    return {std::cos(2 * pi * in_square(use).y), std::sin(2 * pi * in_square(use).y)};
  }
};

}  // namespace limn
