#pragma once

#include "image/radiance.h"

namespace limn {

/// A panorama and its blurs in one texture, so that a shader reads any roughness with the same two lookups.
///
/// The sharp picture is at the top. Below it come `levels` blurs of `blur_size`, for the roughnesses 1 / levels to 1.
/// The last is the cosine-weighted mean, which diffuse light needs too. Each has a column on either side that repeats
/// the opposite edge.
struct PrefilteredPanorama {
  static constexpr int levels = 8;
  static constexpr ivec2 blur_size{256, 128};

  RadianceImage atlas;
  ivec2 sharp_size{0};
};

PrefilteredPanorama prefilter(const RadianceImage& panorama);

}  // namespace limn
