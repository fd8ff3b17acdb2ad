#include "render/trace/paths.h"
#include "render/shade/fog.h"

namespace limn {
namespace {

// The throughputs below which Russian roulette starts. The reflections in a pane of glass are always followed.
constexpr float sharp_cutoff = 0.033F;
constexpr float rough_cutoff = 0.15F;
constexpr float blend_cutoff = 0.002F;  // for layers in plain view

constexpr int effort_of_turn = 32;  // passing straight through a cut-out takes 1

/// Russian roulette. What goes on is made stronger by as much as is dropped.
bool survives(vec3& throughput, float cutoff, float random) {
  const float strength = largest(throughput);
  if (strength >= cutoff) return true;
  if (strength <= random * cutoff) return false;
  throughput *= cutoff / strength;
  return true;
}

bool is_rough(Event event) { return event == Event::Diffuse || event == Event::Glossy || event == Event::Frosted; }

/// The result has the roughness of the top alone, which is the glass's too. What lies under a coat is guessed.
float roughness_of(const BsdfResult& result, Event event, int branch) {
  if (branch == 1 || event == Event::Frosted) return result.roughness();
  return event == Event::Glossy ? 0.3F : 1;
}

uint32_t short_fractions(const glm::uvec2& bits) { return bits.x >> 16 | (bits.y & 0xffff0000); }

}  // namespace

Biases::Biases(int samples, float exposure) {
  const float plenty = float(samples) / 16;
  least_roughness = std::min(0.35F / std::pow(plenty, 0.25F), 0.5F);
  limit = 48 * std::sqrt(plenty) / exposure;
  most_turns = int(std::clamp(24 * std::sqrt(plenty), 16.0F, 256.0F)) + 1;
  caustic_density = 2 * plenty;
}

Paths::Paths(const TracedScene& scene, const GroundCatcher* ground, const Biases& biases)
    : scene_(scene), rays_(scene.rays()), ground_(ground), biases_(biases), shadows_(scene.rays()) {}

void Paths::start(ivec2 pixel, const CameraSample& camera, Tally& tally) {
  const Ray ray = camera.ray(pixel);
  ++tally.samples;
  Path path{.ray = ray,
            .tally = &tally,
            .camera = &camera,
            .sky = &scene_.sky(),
            .media = {},
            .random = PathRandom(pixel, camera.sample),
            .width = camera.width,
            .spread = camera.spread,
            .last_turn = ray.origin,
            .cutoff = sharp_cutoff,
            .view = to_octahedral(ray.direction),
            .sight = rays_.has(Sight::Overlay) ? Sight::Overlay : Sight::Camera,
            .masks = rays_.masks_along(ray)};
  trace(path);
}

void Paths::trace(Path& path) {
  while (path.effort++ < biases_.most_turns * effort_of_turn) {
    RayHit hit = rays_.intersect(path.ray, path.sight, path.masks);
    if (hit.draw == RayHit::none || (path.is_from_camera() && path.camera->is_too_far(hit.position))) {
      const bool looks_again =
          path.sight == Sight::Overlay || (path.sight == Sight::Camera && rays_.has(Sight::Underlay));
      if (!looks_again) return escape(path);
      path.sight = Sight(int(path.sight) + 1);
      path.ray.origin = path.last_turn;
      continue;
    }
    rays_.merge_touching_glass(path.ray, hit);
    const RayTraits& traits = rays_.of(hit.draw);
    const Material* material = traits.material;
    const bool leaves_solid = traits.is_solid_glass && !hit.is_front;
    const Material* medium = path.media.current();
    if (medium != nullptr || leaves_solid)
      path.throughput *= transmittance(medium != nullptr ? *medium : *material, hit.distance);
    path.width += path.spread * hit.distance;
    // A liquid is often modelled to reach into its glass. The surface that lies inside the other is not really there.
    if (!leaves_solid || medium == material || !path.media.contains(material)) {
      vertices_.emplace_back(path, hit);
      return;
    }
    path.media = path.media.crossed(rays_, hit);
    path.ray.origin = hit.start(path.ray.direction);
  }
}

void Paths::add_light(const Path& path, const vec3& radiance, float light_density) const {
  vec3 amount = path.throughput * radiance;
  if (path.bounces == 0) return (*path.tally)[path.sharp_signal()].add(amount, path.sign());
  if (path.density > 0) amount *= power_heuristic(path.density, light_density);
  if (path.is_through_solid && light_density > biases_.caustic_density)
    amount *= biases_.caustic_density / light_density;
  if (path.bounces > 1 || path.is_caustic) amount = limited(amount, biases_.limit);
  (*path.tally)[indirect_signal(path.group)].add(amount, path.sign());
}

void Paths::show_backdrop(const Path& path, const vec3& open) {
  Tally& tally = *path.tally;
  if (path.owes_shade) {
    tally[Signal::Shade].add(-open, path.sign());
  } else {
    tally.transmittance.add(open, path.sign());
  }
  if (const Sky* backdrop = scene_.backdrop()) tally.sky += open * backdrop->radiance(path.ray.direction);
  const std::optional<vec3> point = ground_ != nullptr ? ground_->point_along(path.ray) : std::nullopt;
  if (!point) return;
  if (!path.owes_shade) tally[SignalGroup::Backdrop].add({open, vec3(0, 1, 0), *point, 1}, path.sign());
  const float footprint = path.width + path.spread * glm::distance(*point, path.ray.origin);
  ground_->catch_shadow(shadows_,
                        {.ray = {}, .tally = &tally, .sign = path.sign(), .gains = {}, .footprint = footprint}, *point,
                        open, path.random);
}

void Paths::escape(const Path& path) {
  if (path.is_from_camera()) return show_backdrop(path, path.throughput);
  // A flat background stands behind the subject. What glass bends far aside sees the surroundings, and draws its edges.
  float behind = 0;
  if (path.sees_backdrop) {
    const float straightness = glm::dot(path.ray.direction, from_octahedral(path.view));
    behind = scene_.backdrop() != nullptr ? 1 : glm::smoothstep(0.64F, 0.9F, straightness);
    if (behind > 0) show_backdrop(path, path.throughput * behind);
  }
  if (path.bounces == 0) return add_light(path, path.sky->radiance(path.ray.direction) * (1 - behind), 0);
  const Sky::Look look = path.sky->look(path.ray.direction);
  add_light(path, look.radiance * (1 - behind), LightSampler::density(*path.sky, look, path.light_weight));
}

BsdfQuery Paths::draw_query(Vertex& vertex) const {
  Path& path = vertex.path;
  const RayHit& hit = vertex.hit;
  const RayTraits& traits = rays_.of(hit.draw);
  const Material& material = *traits.material;
  BsdfQuery query = query_at(rays_, hit, path.ray.direction, path.width);
  if (traits.is_unlit) return query;
  if (traits.is_solid_glass) {
    const Material* before = hit.is_front ? path.media.current() : &material;
    const Material* beyond = path.media.crossed(rays_, hit).current();
    const float shift = path.camera->index_shift;
    query.eta = Media::refractive_index(beyond, shift) / Media::refractive_index(before, shift);
  }
  query.least_roughness = path.sight == Sight::Scattered ? biases_.least_roughness : 0;
  // Only a lamp that no ray can meet needs to be sampled for a mirror.
  const bool stays_sharp = traits.is_polished && (query.least_roughness == 0 || traits.is_solid_glass);
  if (stays_sharp && !scene_.lights().has_lamps()) return query;
  const vec2 choices = path.random.pair();
  const vec3 facing = traits.takes_light_from_behind || traits.is_stroke ? vec3(0) : hit.normal;
  vertex.light = scene_.lights().sample(scene_.sky(traits.batch), hit.position, facing,
                                        {choices.x, path.random.pair(), path.bounces == 0 ? 4 : 1});
  query.light = to_octahedral(vertex.light.direction);
  query.light_density = vertex.light.density;
  query.light_radius = vertex.light.radius;
  query.body_random = short_fractions(path.random.bits());
  query.top_random = short_fractions(path.random.bits());
  query.choice = choices.y;
  query.sees_through = path.light_weight == 0 ? 1 : 0;
  return query;
}

void Paths::pass_through(Path path, const RayHit& hit, const vec3& share) {
  path.throughput *= share;
  path.random = path.random.forked(2);
  if (!survives(path.throughput, path.is_from_camera() ? blend_cutoff : path.cutoff, path.random.pair().x)) return;
  path.ray.origin = hit.start(path.ray.direction);
  trace(path);
}

void Paths::gather_light(const Vertex& vertex, const BsdfResult& result, const std::array<Branch, 2>& branches) {
  const auto& [path, hit, light, slot] = vertex;
  const vec3 irradiance = path.throughput * light.irradiance;
  if (largest(irradiance * (branches[0].light + branches[1].light)) <= 0) return;
  const Instance& instance = *rays_.of(hit.draw).instance;
  const bool is_behind = glm::dot(light.direction, hit.normal) < 0 && rays_.of(hit.draw).takes_light_from_behind;
  // Starting on the smooth surface keeps the flat faces out of the shadow's edge.
  const vec3 start = hit.position + hit.normal * (is_behind ? -hit.margin : hit.margin + result.lift());
  const bool is_sharp_edged = light.density == 0;
  const float distance = is_sharp_edged ? light.distance : light.distance - glm::distance(start, hit.position);
  ShadowRay shadow{
      .ray = {start, light.shadow_direction, is_sharp_edged && !instance.traits.receives_shadow ? 0 : distance},
      .tally = path.tally,
      .sign = path.sign(),
      .gains = {},
      .unbent_share = is_sharp_edged ? 1 : std::max(1 - biases_.caustic_density / light.density, 0.0F),
      .footprint = path.width};
  if (path.bounces > 0) shadow.limit = biases_.limit;
  for (int index = 0; index < 2; ++index) {
    const SignalGroup group = path.group_after(index);
    // A wide light's highlight is as soft as the rest of the reflection, and one signal is faster to filter than two.
    const bool is_soft = group == SignalGroup::Top && !is_sharp_edged && light.density < 100;
    const Signal rough = is_soft ? indirect_signal(group) : direct_signal(group);
    const Signal first = branches[index].albedo == vec3(0) ? path.sharp_signal() : rough;
    shadow.gains[index] = {irradiance * branches[index].light, path.bounces > 0 ? indirect_signal(group) : first};
  }
  shadows_.cast(shadow, light);
}

void Paths::add_guide(const Vertex& vertex, const BsdfResult& result, const Branch& branch, int index) const {
  const Path& path = vertex.path;
  if (path.bounces > 0 || path.group == SignalGroup::Faint || branch.albedo == vec3(0)) return;
  // What the guide's albedo holds escapes the filter. With the sky's shading in it, normal maps stay sharp.
  const RayTraits& traits = rays_.of(vertex.hit.draw);
  const vec3 normal = result.normal();
  const bool is_matte = index == 0 && !traits.takes_light_from_behind;
  const float shading = is_matte ? scene_.sky(traits.batch).relative_irradiance(normal) : 1;
  const Guide::Surface surface{path.throughput * branch.albedo * shading, normal, vertex.hit.position,
                               roughness_of(result, branch.event, index)};
  (*path.tally)[path.group_after(index)].add(surface, path.sign());
}

void Paths::turn(Path& path, const Vertex& vertex, const BsdfResult& result, const Branch& branch,
                 float roughness) const {
  const RayHit& hit = vertex.hit;
  const RayTraits& traits = rays_.of(hit.draw);
  const bool scatters = is_rough(branch.event);
  const bool passes = branch.event == Event::Refracted || branch.event == Event::Frosted;
  path.ray.direction = from_octahedral(branch.direction);
  path.last_turn = hit.position;
  path.density = branch.density;
  path.effort += effort_of_turn - 1;
  path.sky = &scene_.sky(traits.batch);
  path.sight = branch.event == Event::Diffuse ? Sight::Scattered : std::max(path.sight, Sight::Sharp);
  const float widening = result.bend() * (passes ? 0.5F : 2) + (scatters ? 0.2F * square(roughness) : 0);
  path.spread = std::min(path.spread + widening, 0.5F);
  const bool is_inside = traits.is_solid_glass && !hit.is_front;
  // Glass shows an environment as ordinary light, unless the ground's shadow has to darken it.
  const bool is_flat = scene_.scene().background.kind != BackgroundKind::Environment;
  const bool is_shadowed_sky = scene_.backdrop() != nullptr && ground_ != nullptr && !scatters;
  path.sees_backdrop &= (passes || is_inside) && (is_flat || is_shadowed_sky);
  path.is_caustic = !scatters;
  if (passes && traits.is_solid_glass) {
    path.media = path.media.crossed(rays_, hit);
    path.is_through_solid = path.bounces > 0;
    if (traits.material->dispersion > 0 && !std::exchange(path.is_spectral, true))
      path.throughput *= path.camera->spectrum;
  }
  if (!scatters) {
    // Images of images grow more crowded, and each matters less.
    constexpr int clear_turns = 5;
    if (path.effort > clear_turns * effort_of_turn && path.cutoff < 0.1F) path.cutoff *= 1.15F;
    return;
  }

  if (path.sees_backdrop && !std::exchange(path.owes_shade, true)) {
    path.tally->transmittance.add(path.throughput, path.sign());
    (*path.tally)[Signal::Shade].add(path.throughput, path.sign());
    (*path.tally)[SignalGroup::Backdrop].add({path.throughput, result.normal(), hit.position, roughness}, path.sign());
  }
  if (branch.density > 0) {
    path.light_weight = vertex.light.total_weight;
    path.is_through_solid = false;
  }
  // From its first opaque rough surface on, a path is about as likely to end as the surfaces are to absorb.
  if (!passes && path.cutoff < rough_cutoff) path.cutoff = std::max(0.7F * largest(path.throughput), rough_cutoff);
  path.bounces = std::min(path.bounces + 1, 2);
}

void Paths::follow(const Vertex& vertex, const BsdfResult& result, const Branch& branch, int index, float chance) {
  const Path& before = vertex.path;
  const bool scatters = is_rough(branch.event);
  vec3 throughput = before.throughput * branch.weight;
  const bool is_faint = before.bounces == 0 && !scatters && largest(throughput) < before.cutoff;
  if (!survives(throughput, scatters ? std::max(before.cutoff, rough_cutoff) : before.cutoff, chance)) return;
  Path path = before;
  path.throughput = throughput;
  path.random = before.random.forked(index);
  path.group = is_faint ? SignalGroup::Faint : before.group_after(index);
  if (branch.event != Event::Straight) turn(path, vertex, result, branch, roughness_of(result, branch.event, index));
  path.ray.origin = vertex.hit.start(path.ray.direction);
  trace(path);
}

void Paths::shade(Vertex& vertex, const BsdfResult& result) {
  Path& path = vertex.path;
  const RayHit& hit = vertex.hit;
  const RayTraits& traits = rays_.of(hit.draw);
  ++path.tally->surfaces;
  const float alpha = coverage(*traits.material, result.alpha());
  const std::optional<Fog>& fog = scene_.scene().fog;
  const float fogged =
      fog && path.is_from_camera() ? FogTerms(*fog).share(glm::distance(hit.position, path.last_turn)) : 0;
  const float present = alpha * (1 - fogged);
  if (traits.blend_mode == BlendMode::Multiply)
    return pass_through(path, hit, glm::mix(vec3(1), result.through(), present));
  const bool only_glows = path.sight == Sight::Scattered && !traits.instance->traits.casts_shadow;
  const bool hides = traits.blend_mode != BlendMode::Add && !only_glows;
  if (!hides || alpha < 1) pass_through(path, hit, vec3(hides ? 1 - alpha : 1));
  if (fog && fogged > 0 && hides) path.tally->unlit.add(path.throughput * fog->color * (alpha - present), path.sign());
  if (present == 0) return;

  path.throughput *= present;
  const vec3 emission = result.emission();
  if (path.is_from_camera() && traits.is_unlit) {
    path.tally->unlit.add(path.throughput * emission, path.sign());
  } else if (emission != vec3(0) && traits.shows(hit.is_front)) {
    add_light(path, emission, scene_.lights().density(hit, path.last_turn, path.light_weight));
  }
  if (only_glows) return;
  const std::array branches = {result.branch(0), result.branch(1)};
  if (path.is_from_camera())
    path.tally->lit_coverage += largest(path.throughput * (traits.is_unlit ? branches[1].weight : vec3(1)));
  if (path.is_from_camera() && (!is_rough(branches[0].event) || !is_rough(branches[1].event))) {
    (*path.tally)[SignalGroup::Faint].add({vec3(present), result.normal(), hit.position, 1}, path.sign());
  }
  if (vertex.light.irradiance != vec3(0)) gather_light(vertex, result, branches);
  const vec2 chances = path.random.pair();
  for (int index = 0; index < 2; ++index) {
    add_guide(vertex, result, branches[index], index);
    follow(vertex, result, branches[index], index, chances[index]);
  }
}

void Paths::count(std::vector<uint32_t>& counts) {
  for (const Vertex& vertex : vertices_) ++counts[rays_.of(vertex.hit.draw).batch];
  for (const ShadowRays::Waiting& waiting : shadows_.waiting()) ++counts[rays_.of(waiting.hit.draw).batch];
}

void Paths::ask(WaveShader& shader, std::vector<uint32_t> next) {
  for (Vertex& vertex : vertices_) {
    vertex.slot = next[rays_.of(vertex.hit.draw).batch]++;
    shader.query(vertex.slot) = draw_query(vertex);
  }
  for (ShadowRays::Waiting& waiting : shadows_.waiting()) {
    waiting.slot = next[rays_.of(waiting.hit.draw).batch]++;
    shader.query(waiting.slot) = shadows_.query(waiting);
  }
}

void Paths::resume(const WaveShader& shader) {
  shadows_.resume(shader);
  std::swap(vertices_, shaded_);
  vertices_.clear();
  for (Vertex& vertex : shaded_) shade(vertex, shader.result(vertex.slot));
}

}  // namespace limn
