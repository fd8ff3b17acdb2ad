#pragma once

#include "scene/scene.h"

namespace limn {

/// Linear and exponential fog in one form, of which the defaults are none.
struct FogTerms {
  FogTerms() = default;
  explicit FogTerms(const Fog& fog);

  float start = 0;
  float inverse_depth = 0;
  float density = 0;

  /// How much of a surface at that distance the fog replaces.
  [[nodiscard]] float share(float distance) const;
};

}  // namespace limn
