#include "render/trace/ground_catcher.h"

#include "render/shade/ground.h"

namespace limn {

GroundPatch traced_patch(const Shot& shot) {
  const GroundPatch patch = shot.ground.value_or(GroundPatch());
  // Where the camera is not fitted to the shadow, nothing is gained by ending it early.
  const double more = shot.is_fitted ? 0 : 4 * patch.reach;
  return {.height = patch.height, .low = patch.low - more, .high = patch.high + more, .reach = patch.reach + more};
}

GroundCatcher::GroundCatcher(const TracedScene& scene, const GroundPatch& patch)
    : scene_(scene),
      patch_(patch),
      height_(float(patch.height - patch.reach * 1e-4 - scene.list().origin().y)),  // clear of a flat bottom
      opacity_(scene.scene().ground.value_or(Ground()).opacity) {}

float GroundCatcher::fade_at(const vec3& point) const {
  const dvec3 place = dvec3(point) + scene_.list().origin();
  return shadow_fade(patch_, (dvec2(place.x, place.z) - patch_.low) / (patch_.high - patch_.low));
}

std::optional<vec3> GroundCatcher::point_along(const Ray& ray) const {
  if (ray.direction.y >= 0 || ray.origin.y <= height_) return std::nullopt;
  vec3 point = ray.origin + ray.direction * ((height_ - ray.origin.y) / ray.direction.y);
  point.y = height_;
  return fade_at(point) > 0 ? std::optional(point) : std::nullopt;
}

void GroundCatcher::catch_shadow(ShadowRays& shadows, ShadowRay shadow, const vec3& point, const vec3& open,
                                 PathRandom random) const {
  const Sky& sky = scene_.sky();
  const float whole = scene_.lights().floor_irradiance(sky, point);
  if (whole <= 0) return;
  // All that a ray could bring counts as lost, and is taken back if it arrives. So an open floor has no noise.
  const auto lose = [&, weight = open * (opacity_ * fade_at(point) / whole)](const Ray& ray, float irradiance) {
    if (irradiance <= 0) return;
    (*shadow.tally)[Signal::Shade].add(weight * irradiance, shadow.sign);
    shadow.ray = ray;
    shadow.gains[0] = {-weight * irradiance, Signal::Shade};
    shadows.cast(shadow);
  };
  constexpr auto half_turn = float(pi);
  const LightSample light = scene_.lights().sample(sky, point, vec3(0, 1, 0), {random.pair().x, random.pair(), 1});
  if (light.casts_shadow && !light.is_emitter) {
    const float cosine = std::max(light.direction.y, 0.0F);
    const float share = light.density > 0 ? power_heuristic(light.density, cosine / half_turn) : 1;
    lose({point, light.shadow_direction, light.distance}, luminance(light.irradiance) * cosine * share);
  }
  const vec2 across = in_unit_disc(random.pair());
  const vec3 direction(across.x, std::sqrt(std::max(1 - glm::dot(across, across), 1e-6F)), across.y);
  const Sky::Look look = sky.look(direction);
  const float share = power_heuristic(direction.y / half_turn, LightSampler::density(sky, look, light.total_weight));
  lose({point, direction}, luminance(look.radiance) * half_turn * share);
}

}  // namespace limn
