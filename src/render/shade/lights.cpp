#include "render/shade/lights.h"
#include "base/error.h"

namespace limn {
namespace {

constexpr int square_side = 16;  // in pixels
constexpr std::array<gl::Uniform, 3> sun_uniforms = {"u_sun0", "u_sun1", "u_sun2"};
constexpr std::array<gl::Uniform, 3> sun_shadow_uniforms = {"u_sunShadow0", "u_sunShadow1", "u_sunShadow2"};

ShadowedLight make_record(const Light& light, const ShadowFit& fit, const dvec3& origin) {
  const bool is_directional = light.type == LightType::Directional;
  const vec2 cone = spot_cone(light);
  return {.light = {.position = light.position - origin,
                    .inverse_range = light.range > 0 && !is_directional ? 1 / light.range : 0,
                    .color = light.color * light.intensity,
                    .radius = (is_directional ? glm::radians(light.size) : light.size) / 2,
                    .backward = -light.direction,
                    .is_directional = float(is_directional),
                    .cone_scale = cone.x,
                    .cone_offset = cone.y,
                    .shadow_kind = float(fit.kind),
                    .shadow_cascades = float(std::max(fit.cells, 1))},
          .shadow = {.origin = fit.origin - origin,
                     .right = fit.axes[0],
                     .back = fit.axes[2],
                     .corner = fit.corner,
                     .size = float(std::max(fit.size, 8)),
                     .scale = float(fit.scale),
                     .inverse_depth_range = float(1 / fit.depth_range),
                     .near = float(fit.near),
                     .log_cascade_ratio = float(std::log2(fit.cascade_ratio))}};
}

/// The pixels of a sphere. Its box would take in a good deal more.
Rect sphere_rect(const View& view, const dvec3& centre, double radius) {
  const dvec3 point = view.to_camera(centre);
  if (point.z < -radius) return {};
  if (view.orthographic || point.z <= radius) return screen_rect(view, {centre - radius, centre + radius});
  const double depth_term = square(point.z) - square(radius);
  const dvec2 side(point);
  const dvec2 spread = radius * glm::sqrt(side * side + depth_term);
  const auto pixel = [&](const dvec2& slope) { return ivec2(glm::clamp(view.centre + view.focal * slope, -1e6, 1e6)); };
  return {pixel((side * point.z - spread) / depth_term) - 1, pixel((side * point.z + spread) / depth_term) + 2};
}

}  // namespace

void Lights::prepare(const std::vector<Light>& lights, const ShadowAtlas& shadows, const Frustum& frustum) {
  const dvec3& origin = frustum.view().eye;
  expect(shadows.fits.size() == lights.size(), "each light has a place in the shadow atlas");
  shadows_ = &shadows;
  suns_.clear();
  shadowed_suns_ = 0;
  listed_shadows_ = listed_suns_ = false;
  std::vector<const Light*> listed;
  std::vector<ShadowedLight> records;
  for (size_t i = 0; i < lights.size(); ++i) {
    const Light& light = lights[i];
    if (light.type == LightType::Ambient || light.intensity <= 0) continue;
    const bool shadowed = shadows.fits[i].kind != ShadowKind::None;
    if (light.type == LightType::Directional && suns_.size() < sun_uniforms.size()) {
      shadowed_suns_ |= size_t(shadowed) << suns_.size();
      suns_.push_back(make_record(light, shadows.fits[i], origin));
      continue;
    }
    listed_shadows_ |= shadowed;
    listed_suns_ |= light.type == LightType::Directional;
    listed.push_back(&light);
    records.push_back(make_record(light, shadows.fits[i], origin));
  }
  listed_count_ = listed.size();
  if (listed.empty()) return;
  Light dark;  // for the squares that no light reaches
  dark.intensity = 0;
  records.push_back(make_record(dark, {}, origin));
  records_.assign(records);
  make_lists(listed, frustum);
}

void Lights::make_lists(const std::vector<const Light*>& listed, const Frustum& frustum) {
  constexpr int side = square_side;
  const ivec2 count = (frustum.rect().size() + side - 1) / side;
  squares_a_row_ = count.x;
  std::vector<std::vector<uint32_t>> lists(size_t(count.x) * count.y);
  for (uint32_t index = 0; index < listed.size(); ++index) {
    const Light& light = *listed[index];
    Rect squares{ivec2(0), count};
    if (light.range > 0 && light.type != LightType::Directional) {
      const Rect pixels = sphere_rect(frustum.view(), light.position, light.range).clipped(frustum.rect());
      if (pixels.empty()) continue;
      squares = {(pixels.low - frustum.rect().low) / side, (pixels.high - frustum.rect().low + side - 1) / side};
    }
    for (int y = squares.low.y; y < squares.high.y; ++y) {
      for (int x = squares.low.x; x < squares.high.x; ++x) lists[size_t(y) * count.x + x].push_back(index);
    }
  }
  std::vector<uint32_t> words(lists.size() + 1);
  for (size_t i = 0; i < lists.size(); ++i) {
    words[i] = uint32_t(words.size());
    if (lists[i].empty()) words.push_back(uint32_t(listed.size()));
    words.insert(words.end(), lists[i].begin(), lists[i].end());
  }
  words[lists.size()] = uint32_t(words.size());
  lists_.assign(words);
}

Defines Lights::defines(bool receives_shadow) const {
  constexpr size_t few = 8;
  Defines defines;
  defines.add("SUNS", suns_.size()).add("SHADOWED_SUNS", receives_shadow ? shadowed_suns_ : 0);
  defines.add("PERSPECTIVE_TAPS", listed_count_ <= few ? 3 : 2).add_if(listed_count_ > 0, "LISTED_LIGHTS");
  return defines.add_if(listed_shadows_ && receives_shadow, "LISTED_SHADOWS").add_if(listed_suns_, "LISTED_SUNS");
}

void Lights::bind(const gl::Program& program) const {
  for (size_t i = 0; i < suns_.size(); ++i) {
    program.set(sun_uniforms[i], suns_[i].light);
    program.set(sun_shadow_uniforms[i], suns_[i].shadow);
  }
  program.bind("u_lights", records_);
  program.bind("u_lightLists", lists_);
  program.set("u_squaresAPixel", 1.0F / square_side);
  program.set_int("u_squaresARow", squares_a_row_);
  if (!program.has("u_shadows")) return;
  program.bind("u_shadows", shadows_->target.texture(0));
  program.set("u_shadowTexel", 1.0F / vec2(shadows_->target.texture(0).size()));
}

}  // namespace limn
