#include "render/light_field.h"

#include "base/stopwatch.h"
#include "render/crossings.h"
#include "render/ground.h"

namespace limn {
namespace {

constexpr int lookup_side = 96;
constexpr int axes_a_sample = 8;
constexpr int most_groups = 32;

int group_count(int samples) { return std::min(samples, most_groups); }

uint64_t lighting_key(const Drawables& drawables) {
  const Environment& environment = drawables.scene().environment;
  Hash hash = Hash().add(drawables.fingerprint()).add(environment.panorama ? environment.panorama->serial : 0);
  hash.add(environment.color * environment.intensity).add(environment.rotation);
  for (const Light& light : drawables.world().lights) {
    hash.add(light.type).add(light.color * light.intensity).add(light.position).add(light.direction).add(light.shadows);
    hash.add(vec4(light.range, light.inner_angle, light.outer_angle, light.size));
  }
  return hash.value();
}

float luminance(const vec4& color) { return glm::dot(vec3(color), vec3(0.2126F, 0.7152F, 0.0722F)); }

}  // namespace

void LightField::upload_axes(Gpu& gpu, const Drawables& drawables, int count) {
  const Environment& environment = drawables.scene().environment;
  FloatImage sky =
      environment.panorama ? gpu.textures.sky(environment.panorama).image.coarse : FloatImage({128, 64}, vec4(0));
  const vec4 uniform(uniform_radiance(drawables.scene(), drawables.world()), 0);
  for (vec4& texel : sky.pixels) texel = texel * vec4(environment.color * environment.intensity, 0) + uniform;
  sky_axes_ = choose_sky_axes(sky, environment.rotation, count);

  std::vector<vec4> records;
  for (const SkyAxis& axis : sky_axes_) {
    records.insert(records.end(), {vec4(axis.axes[0], 0), vec4(axis.axes[1], 0), vec4(axis.axes[2], 0),
                                   vec4(axis.flux_ahead, axis.solid_angle), vec4(axis.flux_behind, axis.solid_angle)});
  }
  axes_.assign(records);
  std::vector<uint32_t> nearest;
  for (int cell = 0; cell < lookup_side * lookup_side; ++cell) {
    const dvec2 place = (dvec2(cell % lookup_side, cell / lookup_side) + 0.5) / (lookup_side / 2.0) - 1.0;
    nearest.push_back(uint32_t(nearest_axis(sky_axes_, {place.x, 1 - std::abs(place.x) - std::abs(place.y), place.y})));
  }
  nearest_.assign(nearest);
}

void LightField::update(Gpu& gpu, const Drawables& drawables, const View& view, int samples, Shadows& shadows) {
  const Box bounds = tight_bounds(drawables.instances());
  const std::optional<Sphere> focus = focus_region(view, bounds);
  const int count = std::max(axes_a_sample * group_count(samples), 64);
  const int side = std::max(view.size.x, view.size.y) > 256 ? 256 : 160;
  const uint64_t key = Hash().add(lighting_key(drawables)).add(focus.value_or(Sphere())).add(count).add(side).value();
  if (key == key_) return;

  const Stopwatch stopwatch("light field");
  key_ = 0;
  side_ = side;
  whole_ = {bounds.centre(), bounds.radius() > 0 ? bounds.radius() * 1.03 : 1};
  near_ = focus && glm::distance(focus->centre, whole_.centre) < whole_.radius ? *focus : whole_;
  upload_axes(gpu, drawables, count);
  list_.build(gpu, drawables, Purpose::Occlusion, near_.centre, nullptr);
  Crossings crossings(list_, whole_, side_);
  for (const Sphere* region : {&near_, &whole_}) {
    for (const SkyAxis& axis : sky_axes_) crossings.add_grid(gpu, axis, *region);
    if (near_.radius == whole_.radius) break;
  }
  rays_.assign(std::exchange(crossings.rays, {}));
  sides_.assign(std::exchange(crossings.sides, {}));
  light_surfels(gpu, crossings.surfels, shadows.get(gpu, drawables, view, {}));
  key_ = key;
}

void LightField::light_surfels(Gpu& gpu, const Fragments& surfels, const ShadowAtlas& shadows) {
  lights_.prepare(list_.drawables().world().lights, shadows, list_.origin(), nullptr);
  std::array<std::vector<vec4>, 1> light = {std::vector<vec4>(surfels.size() + 2, vec4(0))};
  // Each sweep adds a bounce. The early ones reach the picture faintly, and can be rough.
  int sweep = 0;
  for (const int stride : {8, 8, 8, 4, 4, 1}) {
    surfel_lights_.assign(light[0]);
    const Illumination illumination{
        list_,   lights_,
        nullptr, float(Crossings::surfel_width(near_)),
        false,   {input(list_.origin(), sweep++ * 3 % stride, stride, float(stride), vec2(0))}};
    shader_.run(
        list_, surfels, [&](uint32_t batch) -> auto& { return use_shading(gpu, illumination, batch); }, light);
  }
  surfel_lights_.assign(light[0]);
}

ShadingInput LightField::input(const dvec3& origin, Sample sample) const {
  const int groups = group_count(sample.count);
  const int group = sample.index % groups;
  const int repeats = (sample.count - group + groups - 1) / groups;
  return input(origin, group, groups, float(sample.count) / float(repeats), sample.in_square(Sample::Use::Reflection));
}

ShadingInput LightField::input(const dvec3& origin, int first, int stride, float weight, const vec2& random) const {
  return {Defines().add("LIGHT_FIELD").add("AXIS_LOOKUP_SIDE", lookup_side), [=, this](const gl::Program& program) {
            program.bind("u_axes", axes_);
            program.bind("u_nearestAxis", nearest_);
            program.bind("u_rays", rays_);
            program.bind("u_crossings", sides_);
            program.bind("u_surfelLights", surfel_lights_);
            program.set("u_fieldNear", vec4(near_.centre - origin, 1 / near_.radius));
            program.set("u_fieldFar", vec4(whole_.centre - origin, 1 / whole_.radius));
            program.set("u_fieldSide", float(side_));
            program.set_int("u_axisCount", int(sky_axes_.size()));
            program.set_int("u_firstAxis", first);
            program.set_int("u_axisStride", stride);
            program.set("u_axisWeight", weight);
            program.set("u_fieldRandom", random);
          }};
}

Image<float> LightField::ground_shadow(Gpu& gpu, const Drawables& drawables, const Shot& shot, int samples,
                                       Shadows& shadows) {
  constexpr int side = 384;
  Material white;
  white.lighting = Lighting::Lambert;
  std::vector<Instance> squares(2, patch_instance(shot.ground.value_or(GroundPatch())));
  squares[0].material = squares[1].material = &white;
  squares[1].traits.receives_shadow = false;
  const Drawables ground(shot, squares, {});
  make_resident(gpu, drawables, &ground);
  list_.build(gpu, ground, Purpose::Color, near_.centre, nullptr);

  const auto light_on = [&](uint32_t index, Sample sample, const std::vector<ShadingInput>& inputs) {
    Fragments points;
    for (int cell = 0; cell < side * side; ++cell) {
      // The square's second face starts from the opposite corner.
      const dvec2 uv = (dvec2(cell % side, cell / side) + 0.5) / double(side);
      const bool second = uv.x + uv.y > 1;
      const dvec2 weights = (second ? 1.0 - uv : uv) * 65535.0;
      const Draw& draw = list_.draws()[index];
      points.push_back(
          {uint16_t(weights.y), uint16_t(weights.x), index, 0, 0, 0, 0, draw.first_face + (second ? 1 : 0), draw.base});
    }
    lights_.prepare(drawables.world().lights, shadows.get(gpu, drawables, shot.view, sample), list_.origin(), nullptr);
    const Illumination illumination{list_, lights_, nullptr, 1, false, inputs};
    std::array<std::vector<vec4>, 1> light;
    shader_.run(
        list_, points, [&](uint32_t batch) -> auto& { return use_shading(gpu, illumination, batch); }, light);
    return light[0];
  };
  const std::vector<vec4> open = light_on(1, {}, {});
  Image<float> shadow(ivec2(side), 1);
  for (int index = 0; index < samples; ++index) {
    const std::vector<vec4> light = light_on(0, {index, samples}, {input(list_.origin(), {index, samples})});
    for (size_t i = 0; i < shadow.pixels.size(); ++i) {
      shadow.pixels[i] -= (luminance(open[i]) > 0 ? luminance(light[i]) / luminance(open[i]) : 1) / float(samples);
    }
  }
  return shadow;
}

}  // namespace limn
