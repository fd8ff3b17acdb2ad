#pragma once

#include "image/image.h"

namespace limn {

/// Fractal gradient noise over the unit square, which it tiles.
struct Noise {
  int frequency = 4;
  int octaves = 4;
  double persistence = 0.5;
  uint64_t seed = 0;

  /// From 0 to 1.
  [[nodiscard]] double at(const dvec2& uv) const;
  bool operator==(const Noise&) const = default;
};

/// Evenly spaced colours, in linear light with straight alpha.
using Ramp = std::vector<vec4>;

vec4 ramp_at(const Ramp& ramp, double position);

// The results are sRGB. Ramps are mixed as they are stored, so that a ramp from black to white holds its position.
ByteImage checker_image(int squares, const Ramp& colors);
ByteImage gradient_image(const Ramp& colors, double degrees, bool radial);
ByteImage noise_image(const Noise& noise, const Ramp& colors, int side);

}  // namespace limn
