#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace limn {

/// One surface in one pixel, which is shaded once however many of the pixel's samples it covers. A list of them runs
/// pixel by pixel, and within a pixel from front to back.
struct alignas(16) Fragment {  // shared with GLSL
  static constexpr uint8_t all_samples = 15;

  uint16_t x = 0;  // in quarters of a pixel within the tile
  uint16_t y = 0;
  uint32_t draw = 0;       // one past the last for the background
  uint32_t face = 0;       // in the mesh pool
  uint8_t samples = 0;     // a bit for each that it covers
  uint8_t is_layer = 0;    // else it hides what is behind it
  uint8_t glass_rank = 0;  // how much refracting glass lies in front

  static Fragment of_background(int column, int row, size_t draws, uint32_t samples) {
    return {.x = uint16_t(4 * column + 2),
            .y = uint16_t(4 * row + 2),
            .draw = uint32_t(draws),
            .samples = uint8_t(samples)};
  }
  [[nodiscard]] int column() const { return x >> 2; }
  [[nodiscard]] int row() const { return y >> 2; }
  [[nodiscard]] bool shares_pixel(const Fragment& other) const { return ((x ^ other.x) | (y ^ other.y)) < 4; }
};

using Fragments = std::vector<Fragment>;

}  // namespace limn
