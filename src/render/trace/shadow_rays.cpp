#include "render/trace/shadow_rays.h"

#include "render/trace/media.h"

namespace limn {
namespace {

void arrive(const ShadowRay& shadow) {
  for (const ShadowRay::Gain& gain : shadow.gains) {
    (*shadow.tally)[gain.signal].add(limited(gain.amount, shadow.limit), shadow.sign);
  }
}

void scale(ShadowRay& shadow, const vec3& factor) {
  for (ShadowRay::Gain& gain : shadow.gains) gain.amount *= factor;
}

}  // namespace

void ShadowRays::cast(const ShadowRay& shadow) {
  switch (shadow.ray.length > 0 ? rays_.blockage(shadow.ray) : RayScene::Blockage::None) {
    case RayScene::Blockage::None: return arrive(shadow);
    case RayScene::Blockage::Sheer: return find_surface(shadow);
    case RayScene::Blockage::Opaque: return;
  }
}

void ShadowRays::cast(const ShadowRay& shadow, const LightSample& light) {
  if (!light.casts_shadow) return arrive(shadow);
  if (light.emitter_draw == RayHit::none) return cast(shadow);
  const RayHit lamp =
      rays_.point_on(light.emitter_draw, light.emitter_face, light.emitter_barycentrics, light.direction);
  waiting_.push_back({shadow, lamp, true});
}

void ShadowRays::find_surface(const ShadowRay& shadow) {
  const RayHit hit = rays_.intersect(shadow.ray, Sight::Shadow, 0);
  if (hit.draw == RayHit::none) return arrive(shadow);
  if (!rays_.of(hit.draw).is_solid_glass || shadow.unbent_share > 0) waiting_.push_back({shadow, hit, false});
}

BsdfQuery ShadowRays::query(const Waiting& waiting) const {
  BsdfQuery query = query_at(rays_, waiting.hit, waiting.shadow.ray.direction, waiting.shadow.footprint);
  query.eta = Media::refractive_index(rays_.of(waiting.hit.draw).material, 0);
  return query;
}

void ShadowRays::cross(ShadowRay shadow, const RayHit& hit, const BsdfResult& result) {
  const RayTraits& traits = rays_.of(hit.draw);
  const Material& material = *traits.material;
  vec3 through = result.through();
  if (traits.is_solid_glass) {
    through *= std::exchange(shadow.unbent_share, 1.0F);
    if (!hit.is_front) through *= transmittance(material, hit.distance);
  }
  scale(shadow, glm::mix(vec3(1), through, coverage(material, result.alpha())));
  constexpr int most_crossings = 256;
  constexpr float negligible = 1e-6F;
  const float left = largest(glm::abs(shadow.gains[0].amount) + glm::abs(shadow.gains[1].amount));
  if (left < negligible || ++shadow.crossings == most_crossings) return;
  shadow.ray.origin = hit.start(shadow.ray.direction);
  shadow.ray.length = std::max(shadow.ray.length - hit.distance - hit.margin, 0.0F);
  find_surface(shadow);
}

void ShadowRays::resume(const WaveShader& shader) {
  std::swap(waiting_, shaded_);
  waiting_.clear();
  for (Waiting& waiting : shaded_) {
    const BsdfResult result = shader.result(waiting.slot);
    if (waiting.asks_emission) {
      scale(waiting.shadow, result.emission() * coverage(*rays_.of(waiting.hit.draw).material, result.alpha()));
      cast(waiting.shadow);
    } else {
      cross(waiting.shadow, waiting.hit, result);
    }
  }
}

}  // namespace limn
