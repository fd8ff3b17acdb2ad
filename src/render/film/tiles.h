#pragma once

#include <vector>

#include "base/maths.h"

namespace limn {

/// Cuts a rectangle into equal tiles of at most about `most_pixels`, which any device can hold at four samples a pixel.
inline std::vector<Rect> tiles_of(const Rect& rect, size_t most_pixels, int largest_texture) {
  if (rect.empty()) return {};
  const int longest = std::min(largest_texture / 2 - 512, 4096);  // leaves room for a margin
  const ivec2 size = rect.size();
  ivec2 count = (size + longest - 1) / longest;
  while (rect.area() / count.x / count.y > most_pixels) ++(size.x / count.x > size.y / count.y ? count.x : count.y);
  std::vector<Rect> tiles;
  for (int y = 0; y < count.y; ++y) {
    for (int x = 0; x < count.x; ++x)
      tiles.push_back({rect.low + size * ivec2(x, y) / count, rect.low + size * ivec2(x + 1, y + 1) / count});
  }
  return tiles;
}

/// Enough for 1024 by 1024. Larger tiles take more memory and are no faster.
constexpr size_t usual_tile_pixels = 1'100'000;

}  // namespace limn
