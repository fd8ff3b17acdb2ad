#pragma once

#include <span>
#include <vector>

#include "base/maths.h"

namespace limn {

/// Rows of pixels, top row first.
template <class Pixel>
struct Image {
  ivec2 size{0};
  std::vector<Pixel> pixels;

  Image() = default;
  explicit Image(ivec2 extent) : size(extent), pixels(size_t(extent.x) * extent.y) {}
  Image(ivec2 extent, const Pixel& fill) : size(extent), pixels(size_t(extent.x) * extent.y, fill) {}

  /// Makes it anew, in the memory that it has if that suits.
  void reset(ivec2 extent, const Pixel& fill) {
    size = extent;
    if (size_t(size.x) * size.y < pixels.capacity() / 4) pixels = std::vector<Pixel>();
    pixels.assign(size_t(size.x) * size.y, fill);
  }

  [[nodiscard]] Pixel& at(int x, int y) { return pixels[size_t(y) * size.x + x]; }
  [[nodiscard]] const Pixel& at(int x, int y) const { return pixels[size_t(y) * size.x + x]; }
  [[nodiscard]] std::span<Pixel> row(int y) { return {&at(0, y), size_t(size.x)}; }
  [[nodiscard]] std::span<const Pixel> row(int y) const { return {&at(0, y), size_t(size.x)}; }
};

using Rgba8 = glm::vec<4, uint8_t>;
using ByteImage = Image<Rgba8>;
using FloatImage = Image<vec4>;

/// Halves each side, rounding down as GL's mipmaps do. `mean` gets the four pixels that make one.
template <class Pixel, class Mean>
Image<Pixel> halved(const Image<Pixel>& image, const Mean& mean) {
  Image<Pixel> half(glm::max(image.size / 2, 1));
  // An odd side drops its middle pixel, not its last, so that the picture does not drift.
  const auto first = [](int i, int side) { return std::min(2 * i + (2 * i >= side / 2 ? side % 2 : 0), side - 1); };
  const ivec2 step = glm::min(image.size - 1, 1);
  for (int y = 0; y < half.size.y; ++y) {
    const Pixel* top = &image.at(0, first(y, image.size.y));
    const Pixel* bottom = top + size_t(step.y) * image.size.x;
    Pixel* out = &half.at(0, y);
    for (int x = 0, width = half.size.x, side = image.size.x; x < width; ++x) {
      const int left = first(x, side);
      out[x] = mean(top[left], top[left + step.x], bottom[left], bottom[left + step.x]);
    }
  }
  return half;
}

inline FloatImage halved(const FloatImage& image) {
  return halved(image,
                [](const vec4& a, const vec4& b, const vec4& c, const vec4& d) { return (a + b + c + d) / 4.0F; });
}

}  // namespace limn
