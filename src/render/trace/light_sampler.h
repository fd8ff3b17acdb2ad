#pragma once

#include "render/trace/emitters.h"
#include "render/trace/sky.h"

namespace limn {

/// One way for light to reach a point.
struct LightSample {
  vec3 direction{0, 1, 0};  // to shade with
  vec3 irradiance{0};       // at right angles, over the chance of this sample
  float density = 0;        // for a unit of solid angle; 0 for a light that no ray can meet
  float radius = 0;         // in radians, of such a light
  vec3 shadow_direction{0, 1, 0};
  float distance = std::numeric_limits<float>::infinity();
  bool casts_shadow = true;
  bool is_emitter = false;
  float total_weight = 0;  // of all that could have been chosen
  // A point whose emission `irradiance` has yet to be multiplied by.
  uint32_t emitter_draw = RayHit::none;
  uint32_t emitter_face = 0;
  vec2 emitter_barycentrics{0};
};

/// Chooses among the sky, the scene's lights and the surfaces that glow, by how much each is likely to give.
class LightSampler {
 public:
  struct Randoms {
    float choice;
    vec2 place;
    int candidates;  // how many points of a glowing surface to choose among
  };

  /// `emitters` must outlive it. Positions are relative to `origin`.
  LightSampler(const std::vector<Light>& lights, const Emitters& emitters, const dvec3& origin);

  [[nodiscard]] bool has_lamps() const { return !lamps_.empty(); }
  /// `normal` is zero for a surface that takes light from both sides.
  [[nodiscard]] LightSample sample(const Sky& sky, const vec3& position, const vec3& normal, Randoms random) const;

  /// The density with which `sample` would have found what a ray met. `total_weight` is that of the sample at its
  /// start.
  [[nodiscard]] static float density(const Sky& sky, const Sky::Look& look, float total_weight);
  [[nodiscard]] float density(const RayHit& hit, const vec3& start, float total_weight) const;

  /// On a level floor with no shadows, in luminance, from the sky and the lights.
  [[nodiscard]] float floor_irradiance(const Sky& sky, const vec3& position) const;

 private:
  struct Lamp {
    vec3 position;
    vec3 back;  // against the way that it shines
    vec3 intensity;
    float luminance;
    vec2 cone;
    float inverse_range;
    float radius;  // in radians if it is parallel
    bool is_parallel;
    bool casts_shadow;
  };
  struct Arrival {
    vec3 direction;
    float distance;
    float share;  // of the intensity
  };

  static Arrival arrival(const Lamp& lamp, const vec3& position);
  static float weight_of(const Lamp& lamp, const vec3& position, const vec3& normal);
  static void sample_lamp(const Lamp& lamp, const vec3& position, const vec2& random, LightSample& sample);
  void sample_emitter(const Emitters::Group& group, const vec3& position, Randoms random, LightSample& sample) const;

  std::vector<Lamp> lamps_;
  const Emitters& emitters_;
};

}  // namespace limn
