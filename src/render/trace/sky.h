#pragma once

#include "render/trace/distribution.h"
#include "scene/scene.h"

namespace limn {

/// A panorama, with the chances of sampling each of its parts. They follow how far a part outshines the mean, since the
/// materials' own rays find the rest (Karlík et al. 2019).
class SkyMap {
 public:
  explicit SkyMap(RadianceImage image);

  [[nodiscard]] vec3 radiance(const vec2& uv) const;
  /// For a unit of area in uv.
  [[nodiscard]] float density(const vec2& uv) const;
  [[nodiscard]] vec2 sample(vec2 random) const;

  /// The mean luminance of what is sampled, and of what a level floor gets.
  [[nodiscard]] float sampled_mean() const { return sampled_mean_; }
  [[nodiscard]] const vec3& floor_mean() const { return floor_mean_; }

 private:
  RadianceImage image_;
  ivec2 cells_{0};
  Distribution rows_;
  std::vector<Distribution> columns_;
  float sampled_mean_ = 0;
  vec3 floor_mean_{0};
};

/// The light from infinitely far.
class Sky {
 public:
  struct Look {
    vec3 direction{0};
    vec3 radiance{0};
    float density = 0;  // of `sample`, for a unit of solid angle
  };

  /// `map` may be null. `uniform` comes from every direction besides.
  Sky(const SkyMap* map, const Environment& environment, const vec3& uniform);

  [[nodiscard]] Look look(const vec3& direction) const;
  /// Only if `strength` is above 0.
  [[nodiscard]] Look sample(const vec2& random) const;
  /// About the irradiance that sampling it finds.
  [[nodiscard]] float strength() const { return strength_; }
  [[nodiscard]] float floor_irradiance() const;

 private:
  [[nodiscard]] Look at(const vec3& direction, const vec2& uv, float sine) const;

  const SkyMap* map_;
  vec3 tint_;
  vec3 uniform_;
  float turn_;
  float strength_;
};

}  // namespace limn
