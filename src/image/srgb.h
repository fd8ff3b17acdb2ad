#pragma once

#include <array>
#include <bit>

#include "image/image.h"

namespace limn {

float srgb_to_linear(float encoded);
float linear_to_srgb(float linear);

inline vec3 srgb_to_linear(const vec3& c) { return {srgb_to_linear(c.r), srgb_to_linear(c.g), srgb_to_linear(c.b)}; }
inline vec3 linear_to_srgb(const vec3& c) { return {linear_to_srgb(c.r), linear_to_srgb(c.g), linear_to_srgb(c.b)}; }

/// Tables between sRGB bytes and linear light in 14 bits, which is enough for every byte to come back as itself.
struct SrgbTables {
  static constexpr int one = (1 << 14) - 1;
  std::array<uint16_t, 256> linear;
  std::array<uint8_t, one + 1> encoded;

  [[nodiscard]] uint8_t encode(float value) const {
    const float place = value * one + 0.5F;
    return encoded[int(std::min(std::max(0.0F, place), float(one)))];  // in this order, NaN becomes 0
  }
};

const SrgbTables& srgb_tables();

/// From premultiplied linear light to sRGB with straight alpha.
inline Rgba8 to_rgba8(const vec4& pixel, const SrgbTables& tables) {
  if (pixel.a >= 1) return {tables.encode(pixel.r), tables.encode(pixel.g), tables.encode(pixel.b), 255};
  const auto alpha = uint8_t(std::lround(std::max(0.0F, pixel.a) * 255));
  if (alpha == 0) return Rgba8(0);
  const vec3 color = vec3(pixel) / pixel.a;
  return {tables.encode(color.r), tables.encode(color.g), tables.encode(color.b), alpha};
}

}  // namespace limn
