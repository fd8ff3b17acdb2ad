#pragma once

#include <cstdint>
#include <vector>

namespace limn {

/// One surface in one pixel, which is shaded once however many of the pixel's samples it covers. A list of them runs
/// pixel by pixel, and within a pixel from front to back. shaders/fragment_list.glsl reads the same 16 bytes.
struct Fragment {
  static constexpr uint32_t all_samples = 15;

  uint16_t x;  // in quarters of a pixel within the tile
  uint16_t y;
  uint32_t draw : 23;     // one past the last for the background
  uint32_t is_layer : 1;  // else it hides what is behind it
  uint32_t samples : 4;
  uint32_t glass_rank : 4;  // how much refracting glass lies in front
  uint32_t face;            // in the mesh pool
  uint32_t base;

  [[nodiscard]] int column() const { return x >> 2; }
  [[nodiscard]] int row() const { return y >> 2; }
  [[nodiscard]] bool shares_pixel(const Fragment& other) const { return ((x ^ other.x) | (y ^ other.y)) < 4; }
};

using Fragments = std::vector<Fragment>;

}  // namespace limn
