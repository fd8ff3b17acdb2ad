#include "render/trace/light_sampler.h"

#include "render/trace/sampling.h"

// Weights are the roots of the irradiances that are expected, since nothing here knows which lights are hidden.
namespace limn {
namespace {

/// Picks one of many by their weights, in a single pass and with a single random number.
class Reservoir {
 public:
  explicit Reservoir(float random) : random_(random) {}

  /// Whether this one replaces the pick so far.
  bool takes(float weight) {
    if (weight <= 0) return false;
    total_ += weight;
    const double chance = double(weight) / total_;
    const bool is_taken = random_ < chance || chance >= 1;
    random_ = is_taken ? random_ / chance : (random_ - chance) / (1 - chance);
    if (is_taken) picked_ = weight;
    return is_taken;
  }

  [[nodiscard]] float total() const { return total_; }
  [[nodiscard]] float picked_weight() const { return picked_; }
  /// Uniform again.
  [[nodiscard]] float random() const { return float(random_); }

 private:
  double random_;
  float total_ = 0;
  float picked_ = 0;
};

float group_weight(const Emitters::Group& group, const vec3& position) {
  const vec3 offset = group.centre - position;
  return std::sqrt(group.intensity / std::max(glm::dot(offset, offset), square(group.radius)));
}

}  // namespace

LightSampler::LightSampler(const std::vector<Light>& lights, const Emitters& emitters, const dvec3& origin)
    : emitters_(emitters) {
  for (const Light& light : lights) {
    const vec3 intensity = light.color * light.intensity;
    if (light.type == LightType::Ambient || luminance(intensity) <= 0) continue;
    const bool is_parallel = light.type == LightType::Directional;
    lamps_.push_back({.position = light.position - origin,
                      .back = -light.direction,
                      .intensity = intensity,
                      .luminance = luminance(intensity),
                      .cone = spot_cone(light),
                      .inverse_range = light.range > 0 ? 1 / light.range : 0,
                      .radius = (is_parallel ? glm::radians(std::min(light.size, 120.0F)) : light.size) / 2,
                      .is_parallel = is_parallel,
                      .casts_shadow = light.shadows});
  }
}

LightSampler::Arrival LightSampler::arrival(const Lamp& lamp, const vec3& position) {
  if (lamp.is_parallel) return {lamp.back, std::numeric_limits<float>::infinity(), 1};
  const vec3 offset = lamp.position - position;
  const float squared = std::max(glm::dot(offset, offset), 1e-30F);
  const float window = 1 - square(squared * square(lamp.inverse_range));
  if (window <= 0) return {lamp.back, 1, 0};
  const float distance = std::sqrt(squared);
  const vec3 direction = offset / distance;
  const float in_cone = std::clamp(glm::dot(direction, lamp.back) * lamp.cone.x + lamp.cone.y, 0.0F, 1.0F);
  return {direction, distance, window * square(in_cone) / squared};
}

float LightSampler::weight_of(const Lamp& lamp, const vec3& position, const vec3& normal) {
  const Arrival light = arrival(lamp, position);
  constexpr float past_horizon = 0.02F;  // a shading normal may still face it
  const float facing = normal == vec3(0) ? 1 : std::max(glm::dot(normal, light.direction), past_horizon);
  return std::sqrt(lamp.luminance * light.share * facing);
}

void LightSampler::sample_lamp(const Lamp& lamp, const vec3& position, const vec2& random, LightSample& sample) {
  const Arrival light = arrival(lamp, position);
  sample.direction = sample.shadow_direction = light.direction;
  sample.irradiance = lamp.intensity * light.share;
  sample.distance = light.distance;
  sample.casts_shadow = lamp.casts_shadow;
  if (lamp.radius == 0) return;
  sample.radius = lamp.is_parallel ? lamp.radius : lamp.radius / light.distance;
  const vec3& ahead = light.direction;
  const vec3 right = glm::normalize(glm::cross(ahead, std::abs(ahead.y) < 0.9F ? vec3(0, 1, 0) : vec3(1, 0, 0)));
  const vec2 offset = in_unit_disc(random) * (lamp.is_parallel ? std::tan(lamp.radius) : sample.radius);
  sample.shadow_direction = glm::normalize(ahead + right * offset.x + glm::cross(ahead, right) * offset.y);
  // It ends at the lamp's ball, which may well reach into a ceiling.
  if (!lamp.is_parallel) sample.distance = std::max(light.distance - lamp.radius, 0.0F);
}

void LightSampler::sample_emitter(const Emitters::Group& group, const vec3& position, Randoms random,
                                  LightSample& sample) const {
  // Much of a lamp faces away, so this picks among a few points by how much each gives (Talbot et al. 2005).
  Emitters::Point point;
  Reservoir reservoir(random.choice);
  for (int index = 0; index < random.candidates; ++index) {
    const vec2 shift = float(index) * vec2(0.7549F, 0.5698F);
    const Emitters::Point candidate = emitters_.sample(group, position, glm::fract(random.place + shift));
    if (candidate.density > 0 && reservoir.takes(1 / candidate.density)) point = candidate;
  }
  if (point.density == 0) return;
  const std::optional<vec3> even = emitters_.even_radiance(point.hit.draw);
  sample.direction = sample.shadow_direction = point.direction;
  sample.irradiance = even.value_or(vec3(1)) * (reservoir.total() / float(random.candidates));
  sample.density = point.density;
  sample.is_emitter = true;
  const float cosine = std::abs(glm::dot(point.hit.normal, point.direction));
  sample.distance = point.hit.distance * 0.9999F - 2 * point.hit.margin / std::max(cosine, 1e-3F);
  if (even) return;
  sample.emitter_draw = point.hit.draw;
  sample.emitter_face = point.hit.face;
  sample.emitter_barycentrics = point.hit.barycentrics;
}

LightSample LightSampler::sample(const Sky& sky, const vec3& position, const vec3& normal, Randoms random) const {
  Reservoir reservoir(random.choice);
  reservoir.takes(std::sqrt(sky.strength()));
  const Lamp* chosen_lamp = nullptr;
  const Emitters::Group* chosen_group = nullptr;
  for (const Lamp& lamp : lamps_) {
    if (reservoir.takes(weight_of(lamp, position, normal))) chosen_lamp = &lamp;
  }
  for (const Emitters::Group& group : emitters_.groups()) {
    if (reservoir.takes(group_weight(group, position))) chosen_group = &group;
  }
  LightSample sample{.total_weight = reservoir.total()};
  const float chosen_weight = reservoir.picked_weight();
  if (chosen_weight == 0) return sample;
  random.choice = reservoir.random();
  if (chosen_group != nullptr) {
    sample_emitter(*chosen_group, position, random, sample);
  } else if (chosen_lamp != nullptr) {
    sample_lamp(*chosen_lamp, position, random.place, sample);
  } else if (const Sky::Look look = sky.sample(random.place); look.density > 0) {
    sample.direction = sample.shadow_direction = look.direction;
    sample.irradiance = look.radiance / look.density;
    sample.density = look.density;
  }
  sample.irradiance *= sample.total_weight / chosen_weight;
  sample.density *= chosen_weight / sample.total_weight;
  return sample;
}

float LightSampler::density(const Sky& sky, const Sky::Look& look, float total_weight) {
  return total_weight > 0 ? look.density * std::sqrt(sky.strength()) / total_weight : 0;
}

float LightSampler::density(const RayHit& hit, const vec3& start, float total_weight) const {
  const Emitters::Group* group = emitters_.group_of(hit.draw);
  return group != nullptr && total_weight > 0
             ? emitters_.density(hit, start) * group_weight(*group, start) / total_weight
             : 0;
}

float LightSampler::floor_irradiance(const Sky& sky, const vec3& position) const {
  float sum = sky.floor_irradiance();
  for (const Lamp& lamp : lamps_) {
    const Arrival light = arrival(lamp, position);
    sum += lamp.luminance * light.share * std::max(light.direction.y, 0.0F);
  }
  return sum;
}

}  // namespace limn
