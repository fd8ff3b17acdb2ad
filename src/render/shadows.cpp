#include "render/shadows.h"

#include "base/stopwatch.h"

namespace limn {
namespace {

using Kind = ShadowFit::Kind;

/// The texels that a filter may read past a cell's content.
constexpr double border = 4;

struct Extent {
  const Drawables& drawables;
  Box bounds;
  std::optional<Sphere> focus;
  int finest;
};

ShadowFit fit_parallel(const Light& light, const Extent& extent) {
  ShadowFit fit{Kind::Parallel};
  fit.axes = axes_with_back(-light.direction);
  fit.size = light.size >= 5 ? 320 : extent.finest;  // a coarse map is what makes a wide source's shadow soft
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    box.low[axis] = -reach(extent.drawables.instances(), -fit.axes[axis]);
    box.high[axis] = reach(extent.drawables.instances(), fit.axes[axis]);
  }
  dvec3 centre = box.centre();
  if (extent.focus) centre = dvec3(dvec2(extent.focus->centre * fit.axes), centre.z);
  const dvec3 half = glm::max(box.high - centre, centre - box.low);
  const double widest = std::max({half.x, half.y, extent.bounds.radius() * 1e-3}) * (1.03 + 4 * border / fit.size);
  const double finest = extent.focus ? std::min(extent.focus->radius, widest) : widest;
  fit.origin = fit.axes * centre;
  fit.cells = std::min(1 + int(std::ceil(std::log(widest / finest) / std::log(4.0) - 1e-6)), 4);
  if (fit.cells > 1) fit.cascade_ratio = std::pow(widest / finest, 1.0 / (fit.cells - 1));
  fit.scale = 1 / finest;
  fit.depth = 2.02 * half.z + extent.bounds.radius() * 0.01;
  return fit;
}

ShadowFit fit_perspective(const Light& light, const Extent& extent) {
  constexpr double widest_cone = 65;
  const dvec3 to_centre = extent.bounds.centre() - light.position;
  const double distance = glm::length(to_centre);
  const double radius = extent.bounds.radius() + light.size;
  double angle = distance > radius ? glm::degrees(std::asin(radius / distance)) : 180;
  dvec3 direction = normalize_or(to_centre, light.direction);
  if (light.type == LightType::Spot && light.outer_angle < angle) {
    angle = std::max(light.outer_angle, 0.01F) + glm::degrees(std::atan2(light.size, std::max(distance, radius)));
    direction = light.direction;
  }
  ShadowFit fit{angle <= widest_cone ? Kind::Cone : Kind::Cube};
  fit.origin = light.position;
  if (fit.kind == Kind::Cone) fit.axes = axes_with_back(-direction);
  fit.cells = fit.kind == Kind::Cone ? 1 : 6;
  fit.size = extent.finest / (fit.kind == Kind::Cone ? 1 : 2);
  fit.scale = fit.kind == Kind::Cone ? 1 / std::tan(glm::radians(angle)) : 1;
  fit.depth = std::max((distance - radius) / 4, std::min(light.range > 0 ? light.range : infinity, radius) * 1e-4);
  return fit;
}

/// Shrinks the maps until they fit a budget, and puts them on shelves. Returns the atlas's size.
ivec2 pack(std::vector<ShadowFit>& fits) {
  constexpr double budget = 14e6;
  double area = 0;
  for (const ShadowFit& fit : fits) area += fit.kind == Kind::Parallel ? 0 : fit.cells * square(double(fit.size));
  const double local_share = std::min(1.0, std::sqrt(budget / 2 / std::max(area, 1.0)));
  area = 0;
  for (const ShadowFit& fit : fits) area += fit.kind == Kind::Parallel ? fit.cells * square(double(fit.size)) : 0;
  const double parallel_share = std::min(1.0, std::sqrt(budget / std::max(area, 1.0)));

  std::vector<ShadowFit*> order;
  int width = 0;
  for (ShadowFit& fit : fits) {
    if (fit.kind == Kind::None) continue;
    fit.size = std::max(16, int(fit.size * (fit.kind == Kind::Parallel ? parallel_share : local_share)));
    if (fit.kind != Kind::Parallel) fit.scale *= 1 - std::min(border / fit.size, 0.2);
    width = std::max(width, fit.cells * fit.size);
    order.push_back(&fit);
  }
  if (order.size() > 2) width = std::max(width, 4096);
  std::ranges::stable_sort(order, std::greater<>(), &ShadowFit::size);
  ivec2 next(0);
  int bottom = 0;
  for (ShadowFit* fit : order) {
    if (next.x + fit->cells * fit->size > width) next = {0, bottom};
    fit->corner = std::exchange(next, next + ivec2(fit->cells * fit->size, 0));
    bottom = std::max(bottom, fit->corner.y + fit->size);
  }
  return {width, bottom};
}

Frustum cell_frustum(const ShadowFit& fit, int cell) {
  View view;
  view.eye = fit.origin;
  view.axes = fit.axes;
  view.size = ivec2(fit.size);
  view.centre = dvec2(view.size) / 2.0;
  view.focal = view.centre * fit.scale * dvec2(1, -1);  // y up, as the shader reads it
  if (fit.kind == Kind::Cube) {
    const int axis = cell / 2;
    const double side = cell % 2 == 0 ? 1 : -1;
    view.axes = {fit.axes[(axis + 1) % 3] * side, fit.axes[(axis + 2) % 3], fit.axes[axis] * side};
  }
  if (fit.kind != Kind::Parallel) return {view, view.whole(), {fit.depth, 0}};
  view.orthographic = true;
  view.focal /= std::pow(fit.cascade_ratio, cell);
  return {view, view.whole(), {-fit.depth / 2, fit.depth / 2}};
}

}  // namespace

const ShadowAtlas& Shadows::get(Gpu& gpu, const Drawables& drawables, const View& view) {
  const std::vector<Light>& lights = drawables.world().lights;
  const auto casts = [](const Light& light) {
    return light.shadows && light.type != LightType::Ambient && light.intensity > 0;
  };
  ShadowAtlas& atlas = atlas_;
  if (drawables.instances().empty() || std::ranges::none_of(lights, casts)) {
    atlas = {0, std::vector<ShadowFit>(lights.size()), {}};
    return atlas;
  }
  const Box bounds = loose_bounds(drawables.instances());
  const Extent extent{drawables, bounds, focus_region(view, bounds),
                      std::max(view.size.x, view.size.y) > 512 ? 2048 : 1024};
  Hash key = Hash().add(drawables.fingerprint()).add(extent.focus.value_or(Sphere())).add(extent.finest);
  for (const Light& light : lights) {
    key.add(casts(light))
        .add(light.type)
        .add(light.position)
        .add(light.direction)
        .add(vec3(light.range, light.outer_angle, light.size));
  }
  if (atlas.key == key.value()) return atlas;

  atlas.key = 0;
  atlas.fits.clear();
  for (const Light& light : lights) {
    const auto fit = light.type == LightType::Directional ? fit_parallel : fit_perspective;
    atlas.fits.push_back(casts(light) && bounds.radius() > 0 ? fit(light, extent) : ShadowFit());
  }
  draw(gpu, drawables, atlas);
  atlas.key = key.value();
  return atlas;
}

void Shadows::draw(Gpu& gpu, const Drawables& drawables, ShadowAtlas& atlas) {
  const Stopwatch stopwatch("shadows");
  const ivec2 size = pack(atlas.fits);
  if (size.x == 0) return;
  // The texture's size enters the lookups, so it must not depend on what earlier frames needed.
  atlas.target.use_exactly(size, {GL_DEPTH_COMPONENT32F});
  atlas.target.clear();
  const gl::Texture& depths = atlas.target.texture(0);
  depths.set(GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  depths.set(GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
  depths.set(GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  depths.set(GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  for (size_t i = 0; i < atlas.fits.size(); ++i) {
    const ShadowFit& fit = atlas.fits[i];
    const double range = fit.kind == Kind::Parallel ? 0 : drawables.world().lights[i].range;
    for (int cell = 0; cell < fit.cells; ++cell) {
      Frustum frustum = cell_frustum(fit, cell);
      if (range > 0) frustum.end_at(range);
      list_.build(gpu, drawables, Purpose::Occlusion, fit.origin, &frustum);
      if (list_.draws().empty()) continue;
      const ivec2 corner = fit.corner + ivec2(cell * fit.size, 0);
      gl::set_viewport({corner, corner + fit.size});
      rasterise(gpu, list_, frustum, {RasterOutput::Depth});
    }
  }
  glFinish();
}

}  // namespace limn
