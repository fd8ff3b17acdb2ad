#pragma once

#include <array>
#include <bit>

#include "base/maths.h"

namespace limn {

/// One of the samples that a pixel takes in a round. All pixels share these patterns, so edges and blurs have no grain.
struct Sample {
  int index = 0;
  int count = 1;  // in the round
  int round = 0;

  enum class Use { Pixel, Lens, Shutter, Wavelength };

  /// Over a round, these cover the unit square evenly. Each use pairs its strata with the samples differently.
  [[nodiscard]] dvec2 in_square(Use use) const {
    constexpr std::array<int64_t, 4> primes = {1, 40'013, 40'037, 40'039};  // past any count, so each is a permutation
    const int64_t stratum = (index * primes[size_t(use)] + int64_t{round + 1} * int(use)) % count;
    const double within = glm::fract(0.5 + round / std::numbers::phi);
    return {(double(stratum) + within) / count,
            glm::fract(double(stratum) / std::numbers::phi + 0.1 * int(use) + 0.43 * round)};
  }
  /// Even and odd samples make two halves, each of which covers the square by itself.
  [[nodiscard]] float sign() const { return is_lone() ? 0.0F : float(1 - 2 * (index & 1)); }
  /// A lone sample stays in the middle.
  [[nodiscard]] dvec2 in_disc(Use use) const {
    return is_lone() ? dvec2(0) : std::sqrt(in_square(use).x) * around(use);
  }
  /// In pixels, from a Gaussian filter.
  [[nodiscard]] dvec2 pixel_offset() const {
    constexpr double deviation = 0.4;
    return is_lone() ? dvec2(0)
                     : deviation * std::sqrt(-2 * std::log(1 - in_square(Use::Pixel).x)) * around(Use::Pixel);
  }

 private:
  [[nodiscard]] bool is_lone() const { return count == 1 && round == 0; }
  [[nodiscard]] dvec2 around(Use use) const {
    return {std::cos(2 * pi * in_square(use).y), std::sin(2 * pi * in_square(use).y)};
  }
};

/// The random numbers of one path: pairs from Sobol's first two dimensions, each pair in an order of its own (Burley
/// 2020). Pixels take turns along a Z curve, so that neighbours complete each other's strata, and a filter gains more
/// than it would from independent samples (Ahmed and Wonka 2020). They depend on no frame, so a still scene keeps its
/// picture.
class PathRandom {
 public:
  PathRandom() = default;
  PathRandom(ivec2 pixel, const Sample& sample) : seed_(mixed(uint32_t(sample.round) + 1)) {
    const uint32_t z_order = spread(uint32_t(pixel.x)) | spread(uint32_t(pixel.y)) << 1;
    const uint32_t block = std::bit_ceil(uint32_t(sample.count));
    reversed_index_ = reversed(z_order * block + uint32_t(sample.index & 1) * block / 2 + uint32_t(sample.index) / 2);
  }

  /// Two fractions of 32 bits.
  glm::uvec2 bits() {
    seed_ = mixed(seed_);
    const uint32_t x = permuted(reversed_index_, seed_);
    uint32_t y = x;  // the second dimension's matrix is Pascal's triangle
    y ^= (y & 0x55555555) << 1;
    y ^= (y & 0x33333333) << 2;
    y ^= (y & 0x0f0f0f0f) << 4;
    y ^= (y & 0x00ff00ff) << 8;
    y ^= y << 16;
    return {scrambled(x, seed_ * 0x9e3779b9), scrambled(y, seed_ * 0x85ebca6b)};
  }
  vec2 pair() { return vec2(glm::ivec2(bits() >> 8U)) * 0x1p-24F; }
  /// For a path that splits off.
  [[nodiscard]] PathRandom forked(uint32_t branch) const {
    PathRandom other = *this;
    other.seed_ += (branch + 1) * 0x632be5ab;
    return other;
  }

 private:
  static uint32_t mixed(uint32_t value) {
    value = (value ^ value >> 16) * 0x21f0aaad + 1;
    return (value ^ value >> 15) * 0x735a2d97;
  }
  /// Laine and Karras's permutation, with Burley's constants: each bit is flipped by a hash of those below it.
  static uint32_t permuted(uint32_t value, uint32_t seed) {
    value += seed;
    for (const uint32_t factor : {0x6c50b47cU, 0xb82f1e52U, 0xc7afe638U, 0x8d22f6e6U}) value ^= value * factor;
    return value;
  }
  /// Owen's scrambling, two digits at a time. Without it a pixel's samples are evenly spaced, and can all meet a
  /// symmetric lamp alike.
  static uint32_t scrambled(uint32_t value, uint32_t seed) {
    const uint32_t coarse = ((value >> 30) + 2) * seed;
    const uint32_t fine = ((value >> 28) + 7) * std::rotl(seed, 11);
    return value ^ seed ^ coarse >> 2 ^ fine >> 4;
  }
  static uint32_t spread(uint32_t value) {
    value = (value | value << 8) & 0x00ff00ff;
    value = (value | value << 4) & 0x0f0f0f0f;
    value = (value | value << 2) & 0x33333333;
    return (value | value << 1) & 0x55555555;
  }
  static uint32_t reversed(uint32_t value) {
    value = (value & 0x55555555) << 1 | (value >> 1 & 0x55555555);
    value = (value & 0x33333333) << 2 | (value >> 2 & 0x33333333);
    return __builtin_bswap32((value & 0x0f0f0f0f) << 4 | (value >> 4 & 0x0f0f0f0f));
  }

  uint32_t reversed_index_ = 0;
  uint32_t seed_ = 0;
};

/// On the unit disc, evenly.
inline vec2 in_unit_disc(const vec2& random) {
  const auto angle = float(2 * pi) * random.y;
  return std::sqrt(random.x) * vec2(std::cos(angle), std::sin(angle));
}

/// The share of a sample that was drawn with `density`, where another way would have had `other` (Veach 1997).
inline float power_heuristic(float density, float other) { return 1 / (1 + square(other / density)); }

inline float luminance(const vec3& color) { return glm::dot(color, vec3(0.2126F, 0.7152F, 0.0722F)); }

}  // namespace limn
