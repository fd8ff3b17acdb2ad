#pragma once

#include "render/trace/sampling.h"

namespace limn {

/// The parts of a pixel that are filtered apart, since each has edges and noise of its own. Direct light is that of
/// the light's sample at the first rough surface, which is where hard shadows come from.
enum class Signal : uint8_t {
  BodyDirect,
  BodyIndirect,
  TopDirect,
  TopIndirect,
  Shade,  // how much of the background is hidden by a shadow on the ground, or by what is behind frosted glass
  Sharp,  // light that has met no rough surface, and is never filtered
  Faint,  // all that comes by way of reflections so weak that Russian roulette follows only some
};

/// Signals that share a guide. A path is in the top once it has taken a top branch, up to its first rough surface.
enum class SignalGroup : uint8_t { Body, Top, Backdrop, Faint };

inline SignalGroup group_of(Signal signal) { return SignalGroup(int(signal) / 2); }
inline Signal direct_signal(SignalGroup group) { return Signal(2 * int(group)); }
inline Signal indirect_signal(SignalGroup group) {
  return group == SignalGroup::Faint ? Signal::Faint : Signal(2 * int(group) + 1);
}

/// A sum of samples. Every other sample has the sign -1, so the two halves' difference tells how noisy the sum is,
/// however well the samples are stratified.
struct Sum {
  vec3 total{0};
  float imbalance = 0;
  float squares = 0;  // of the luminances

  void add(const vec3& value, float sign) {
    total += value;
    imbalance += sign * luminance(value);
    squares += square(sign * luminance(value));
  }

  /// The variance that the total would have if the samples were independent. It is too high, but never fails by chance.
  [[nodiscard]] float scatter(int samples) const {
    return std::max(squares - square(luminance(total)) / float(samples), 0.0F);
  }
};

/// The first rough surfaces that a pixel shows, which may be in a mirror or behind glass. The sums are weighted.
struct Guide {
  Sum albedo;
  vec3 normal{0};
  float roughness = 0;
  vec3 position{0};
  float weight = 0;

  struct Surface {
    vec3 albedo;
    vec3 normal;
    vec3 position;
    float roughness;
  };

  void add(const Surface& surface, float sign) {
    const float share = largest(surface.albedo);
    albedo.add(surface.albedo, sign);
    normal += surface.normal * share;
    roughness += surface.roughness * share;
    position += surface.position * share;
    weight += share;
  }
};

/// All that the samples of one pixel have found.
struct Tally {
  std::array<Sum, 7> signals;
  std::array<Guide, 4> guides;
  Sum unlit;  // as in FilmSample
  Sum transmittance;
  vec3 sky{0};  // the environment as a background, times `transmittance`
  float lit_coverage = 0;
  int samples = 0;
  int surfaces = 0;  // that their paths have met

  [[nodiscard]] Sum& operator[](Signal signal) { return signals[size_t(signal)]; }
  [[nodiscard]] const Sum& operator[](Signal signal) const { return signals[size_t(signal)]; }
  [[nodiscard]] Guide& operator[](SignalGroup group) { return guides[size_t(group)]; }
  [[nodiscard]] const Guide& operator[](SignalGroup group) const { return guides[size_t(group)]; }
};

/// About how far a pixel will be from the truth once it is filtered, squared, on a display's scale from 0 to 1.
float squared_error(const Tally& tally, float exposure);

}  // namespace limn
