#pragma once

#include "scene/scene.h"

namespace limn {

/// A panorama, with the chances of sampling each of its parts. They follow how far a part outshines the mean, since the
/// materials' own rays find the rest (Karlík et al. 2019).
class SkyMap {
 public:
  /// A direction before the environment is turned, with the density for a unit of solid angle.
  struct Look {
    vec3 direction{0};
    vec3 radiance{0};
    float density = 0;
  };

  explicit SkyMap(RadianceImage image);

  [[nodiscard]] vec3 radiance(const vec2& uv) const;
  /// For lighting rough surfaces, which is done in whole cells. `sine` is that of the angle from the zenith.
  [[nodiscard]] Look cell(const vec3& direction, const vec2& uv, float sine) const;
  [[nodiscard]] const Look& sample(const vec2& random) const {
    const ivec2 cell(random * float(samples_across));
    return samples_[cell.y * samples_across + cell.x];
  }

  /// The mean luminance of what is sampled, and of what a level floor gets.
  [[nodiscard]] float sampled_mean() const { return sampled_mean_; }
  [[nodiscard]] const vec3& floor_mean() const { return floor_mean_; }
  /// The mean of the luminance times the outer product of (direction, 1) with itself.
  [[nodiscard]] const mat4& moments() const { return moments_; }

 private:
  struct Cell {
    uint32_t texel = 0;
    float density = 0;  // for a unit of area in uv
  };

  static constexpr int samples_across = 96;

  void draw_samples(const Image<float>& weights);

  RadianceImage image_;
  Image<Cell> cells_;
  std::vector<Look> samples_;  // drawn beforehand, so that they stay in the cache
  float sampled_mean_ = 0;
  vec3 floor_mean_{0};
  mat4 moments_{0};
};

/// The light from infinitely far.
class Sky {
 public:
  using Look = SkyMap::Look;

  /// `map` may be null. `uniform` comes from every direction besides.
  Sky(const SkyMap* map, const Environment& environment, const vec3& uniform);

  /// As a mirror shows it.
  [[nodiscard]] vec3 radiance(const vec3& direction) const;
  /// As it lights a rough surface.
  [[nodiscard]] Look look(const vec3& direction) const;
  /// Only if `strength` is above 0.
  [[nodiscard]] Look sample(const vec2& random) const;
  /// About the irradiance that sampling it finds.
  [[nodiscard]] float strength() const { return strength_; }
  [[nodiscard]] float floor_irradiance() const;
  /// About how much of it a matte surface with this normal would get in the open, over the mean for all normals.
  [[nodiscard]] float relative_irradiance(const vec3& normal) const {
    return std::max(glm::dot(vec4(normal, 1), irradiance_form_ * vec4(normal, 1)), 0.15F);
  }

 private:
  [[nodiscard]] vec2 uv_of(const vec3& direction, float sine) const;

  const SkyMap* map_;
  vec3 tint_;
  vec3 uniform_;
  float turn_;
  vec2 turned_x_;  // where the turn takes the X axis, in x and z
  float strength_;
  mat4 irradiance_form_{0};
};

}  // namespace limn
