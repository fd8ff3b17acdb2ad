#pragma once

#include <bit>

#include "base/files.h"
#include "image/image.h"

namespace limn {

/// High dynamic range in GL's RGB9_E5 texels, a quarter the size of floats. `scale` brings the brightest in range.
struct RadianceImage {
  Image<uint32_t> texels;
  float scale = 1;
};

inline vec3 unpack_rgb9e5(uint32_t texel) {
  const auto unit = std::bit_cast<float>(((texel >> 27) + 127 - 24) << 23);
  return vec3(int(texel & 511), int(texel >> 9 & 511), int(texel >> 18 & 511)) * unit;
}

/// Negative values and NaN become 0, and values past 65408 are clamped.
inline uint32_t pack_rgb9e5(const vec3& color) {
  const auto clamped = [](float value) { return value > 0 ? std::min(value, 65408.0F) : 0; };
  const vec3 c(clamped(color.r), clamped(color.g), clamped(color.b));
  constexpr uint32_t half_step = 1 << 14;  // so that a mantissa that would round up to 512 takes the next exponent
  const int exponent = std::max(int((std::bit_cast<uint32_t>(largest(c)) + half_step) >> 23) - 127 + 16, 0);
  const glm::ivec3 mantissas(c * std::bit_cast<float>(uint32_t(127 + 24 - exponent) << 23) + 0.5F);
  return uint32_t(exponent) << 27 | mantissas.b << 18 | mantissas.g << 9 | mantissas.r;
}

RadianceImage to_radiance(const FloatImage& image);

/// Reads Radiance .hdr and OpenEXR, and any 8-bit image as sRGB.
RadianceImage decode_radiance(ByteView file);

}  // namespace limn
