#pragma once

#include "image/image.h"

namespace limn {

/// A direction and its opposite, standing for the part of the sky that is nearest to them.
struct SkyAxis {
  dmat3 axes{1};       // right, up and along
  vec3 flux_ahead{0};  // radiance times solid angle
  vec3 flux_behind{0};
  float solid_angle = 0;  // of each of the two
};

/// Axes that are densest where the sky is brightest, and between them carry all of its light. Taking every so many of
/// them gives a set that is spread evenly too. `sky` is equirectangular, and is turned by `degrees` about Y.
std::vector<SkyAxis> choose_sky_axes(const FloatImage& sky, double degrees, int count);

size_t nearest_axis(const std::vector<SkyAxis>& axes, const dvec3& direction);

}  // namespace limn
