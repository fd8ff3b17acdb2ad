#include "render/lights.h"

#include <fmt/format.h>

#include <numeric>

namespace limn {
namespace {

std::array<vec4, 8> make_record(const Light& light, const ShadowFit& shadow, const dvec3& origin) {
  const bool parallel = light.type == LightType::Directional;
  const vec2 cone = spot_cone(light);
  const float radius = (parallel ? glm::radians(light.size) : light.size) / 2;
  return {vec4(light.position - origin, light.range > 0 && !parallel ? 1 / light.range : 0),
          vec4(light.color * light.intensity, radius),
          vec4(-light.direction, parallel ? 1 : 0),
          vec4(cone, std::max(shadow.cells, 1), 0),
          vec4(shadow.origin - origin, int(shadow.kind)),
          vec4(shadow.axes[0], shadow.corner.x),
          vec4(shadow.axes[2], shadow.corner.y),
          vec4(std::max(shadow.size, 8), shadow.scale, parallel ? 1 / shadow.depth : shadow.depth,
               std::log2(shadow.cascade_ratio))};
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
  constexpr size_t most_suns = 3;
  shadows_ = &shadows;
  suns_.clear();
  shadowed_suns_ = 0;
  listed_shadows_ = listed_suns_ = false;
  std::vector<const Light*> listed;
  std::vector<Record> records;
  for (size_t i = 0; i < lights.size(); ++i) {
    const Light& light = lights[i];
    if (light.type == LightType::Ambient || light.intensity <= 0) continue;
    const bool shadowed = shadows.fits[i].kind != ShadowFit::Kind::None;
    if (light.type == LightType::Directional && suns_.size() < most_suns) {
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
  constexpr int side = 16;
  const ivec2 count = (frustum.rect().size() + side - 1) / side;
  squares_ = {1.0 / side, count.x};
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
    program.set_floats(fmt::format("u_sun{}", i), {&suns_[i][0].x, 16});
    program.set_floats(fmt::format("u_sunShadow{}", i), {&suns_[i][4].x, 16});
  }
  program.bind("u_lights", records_);
  program.bind("u_lightLists", lists_);
  program.set("u_lightSquares", squares_);
  if (!program.has("u_shadows")) return;
  program.bind("u_shadows", shadows_->target.texture(0));
  program.set("u_shadowTexel", 1.0F / vec2(shadows_->target.texture(0).size()));
}

}  // namespace limn
