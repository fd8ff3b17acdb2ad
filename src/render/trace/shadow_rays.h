#pragma once

#include "render/trace/tally.h"
#include "render/trace/traced_scene.h"

namespace limn {

/// A ray towards a light, with what a pixel gains if it arrives.
struct ShadowRay {
  struct Gain {
    vec3 amount{0};
    Signal signal = Signal::Sharp;
  };

  Ray ray;
  Tally* tally = nullptr;
  float sign = 1;  // as in Sum
  std::array<Gain, 2> gains;
  float limit = std::numeric_limits<float>::infinity();  // of each gain
  float unbent_share = 1;  // of the light that is let straight through solid glass; paths find the rest
  float footprint = 0;
  int crossings = 0;
};

/// Follows shadow rays. One that meets a sheer surface, or ends on a textured lamp, waits for the next wave.
class ShadowRays {
 public:
  struct Waiting {
    ShadowRay shadow;
    RayHit hit;
    bool asks_emission;
    uint32_t slot = 0;
  };

  explicit ShadowRays(const RayScene& rays) : rays_(rays) {}

  void cast(const ShadowRay& shadow, const LightSample& light);
  void cast(const ShadowRay& shadow);

  [[nodiscard]] std::vector<Waiting>& waiting() { return waiting_; }
  [[nodiscard]] BsdfQuery query(const Waiting& waiting) const;
  /// Goes on with those that waited.
  void resume(const WaveShader& shader);

 private:
  void find_surface(const ShadowRay& shadow);
  void cross(ShadowRay shadow, const RayHit& hit, const BsdfResult& result);

  const RayScene& rays_;
  std::vector<Waiting> waiting_;
  std::vector<Waiting> shaded_;
};

/// Scales a colour down, if it must, so that no channel exceeds `limit`.
inline vec3 limited(const vec3& color, float limit) {
  return largest(color) > limit ? color * (limit / largest(color)) : color;
}

/// How much of a surface is there, from its material's alpha.
inline float coverage(const Material& material, float alpha) {
  if (material.alpha_mode == AlphaMode::Mask) return alpha >= material.alpha_cutoff ? 1 : 0;
  return material.blends() ? alpha : 1;
}

/// The part of a query that says where a ray met a surface.
inline BsdfQuery query_at(const RayScene& rays, const RayHit& hit, const vec3& direction, float footprint) {
  const Draw& draw = rays.list().draws()[hit.draw];
  return {.draw = hit.draw,
          .face = draw.first_face + hit.face,
          .barycentrics = hit.barycentrics,
          .footprint = footprint,
          .direction = to_octahedral(direction)};
}

}  // namespace limn
