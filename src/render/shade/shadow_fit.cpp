#include "render/shade/shadow_fit.h"

namespace limn {
namespace {

/// The texels that a filter may read past a cell's content.
constexpr double border = 4;

ShadowFit fit_parallel(const ShadowSource& light, const ShadowExtent& extent) {
  ShadowFit fit{ShadowKind::Parallel};
  fit.axes = axes_with_back(-light.direction);
  fit.size = light.size >= 5 ? 320 : extent.finest;  // a coarse map is what makes a wide source's shadow soft
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    box.low[axis] = -reach(extent.instances, -fit.axes[axis]);
    box.high[axis] = reach(extent.instances, fit.axes[axis]);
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
  fit.depth_range = 2.02 * half.z + extent.bounds.radius() * 0.01;
  return fit;
}

ShadowFit fit_perspective(const ShadowSource& light, const ShadowExtent& extent) {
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
  ShadowFit fit{angle <= widest_cone ? ShadowKind::Cone : ShadowKind::Cube};
  fit.origin = light.position;
  if (fit.kind == ShadowKind::Cone) fit.axes = axes_with_back(-direction);
  fit.cells = fit.kind == ShadowKind::Cone ? 1 : 6;
  fit.size = extent.finest / (fit.kind == ShadowKind::Cone ? 1 : 2);
  fit.scale = fit.kind == ShadowKind::Cone ? 1 / std::tan(glm::radians(angle)) : 1;
  fit.near = std::max((distance - radius) / 4, std::min(light.range > 0 ? light.range : infinity, radius) * 1e-4);
  return fit;
}

}  // namespace

ShadowSource::ShadowSource(const Light& light)
    : casts(light.shadows && light.type != LightType::Ambient && light.intensity > 0),
      type(light.type),
      position(light.position),
      direction(light.direction),
      range(light.range),
      outer_angle(light.outer_angle),
      size(light.size) {}

ShadowFit fit_shadow(const ShadowSource& light, const ShadowExtent& extent) {
  if (!light.casts || extent.bounds.radius() == 0) return {};
  return light.type == LightType::Directional ? fit_parallel(light, extent) : fit_perspective(light, extent);
}

ivec2 pack_shadows(std::vector<ShadowFit>& fits) {
  constexpr double budget = 14e6;
  double area = 0;
  for (const ShadowFit& fit : fits) area += fit.kind == ShadowKind::Parallel ? 0 : fit.cells * square(double(fit.size));
  const double local_share = std::min(1.0, std::sqrt(budget / 2 / std::max(area, 1.0)));
  area = 0;
  for (const ShadowFit& fit : fits) area += fit.kind == ShadowKind::Parallel ? fit.cells * square(double(fit.size)) : 0;
  const double parallel_share = std::min(1.0, std::sqrt(budget / std::max(area, 1.0)));

  std::vector<ShadowFit*> order;
  int width = 0;
  for (ShadowFit& fit : fits) {
    if (fit.kind == ShadowKind::None) continue;
    fit.size = std::max(16, int(fit.size * (fit.kind == ShadowKind::Parallel ? parallel_share : local_share)));
    if (fit.kind != ShadowKind::Parallel) fit.scale *= 1 - std::min(border / fit.size, 0.2);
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
  if (fit.kind == ShadowKind::Cube) {
    const int axis = cell / 2;
    const double side = cell % 2 == 0 ? 1 : -1;
    view.axes = {fit.axes[(axis + 1) % 3] * side, fit.axes[(axis + 2) % 3], fit.axes[axis] * side};
  }
  if (fit.kind != ShadowKind::Parallel) return {view, view.whole(), {fit.near, 0}};
  view.orthographic = true;
  view.focal /= std::pow(fit.cascade_ratio, cell);
  return {view, view.whole(), {-fit.depth_range / 2, fit.depth_range / 2}};
}

}  // namespace limn
