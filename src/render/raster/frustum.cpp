#include "render/raster/frustum.h"

namespace limn {

namespace {

DepthRange range_around(const View& view, const Box& bounds) {
  if (bounds.empty()) return {1, 2};
  const dvec3 back = view.axes[2];
  const double nearest = glm::dot(view.eye, back) - bounds.reach(back);
  const double furthest = std::max(bounds.reach(-back) + glm::dot(view.eye, back), 0.0);
  const double slack = std::max({bounds.radius() / 50, furthest * 1e-6, 1e-20});
  if (view.orthographic) return {std::max(nearest - slack, 0.0), furthest + slack};
  // Reversed float depth loses nothing to a close near plane. Only clipping a large triangle to it does.
  return {std::max({nearest / 2, std::min(view.subject_distance * 1e-3, furthest * 1e-4), 1e-20}), furthest + slack};
}

}  // namespace

DepthRange depth_range(const View& view, const Box& bounds) {
  DepthRange depths = range_around(view, bounds);
  const bool sees_nothing = view.near >= depths.far || view.far <= depths.near;
  if (sees_nothing) {
    const double near = view.near > 0 ? view.near : view.far / 2;
    return {.near = near, .far = std::min(view.far, 2 * near), .cuts_at_far = true};
  }
  depths.cuts_at_far = view.far < depths.far;
  depths.near = std::max(depths.near, view.near);
  depths.far = std::min(depths.far, view.far);
  return depths;
}

Frustum::Frustum(const View& view, const Rect& rect, const DepthRange& depths)
    : view_(view), rect_(rect), depths_(depths) {
  const dvec4 distance(-view.axes[2], 0);
  const dvec4 one(0, 0, 0, 1);
  const dvec4 w = view.orthographic ? one : distance;
  const dvec2 scale = 2.0 / dvec2(rect.size());
  const dvec2 centre = (view.centre - dvec2(rect.low)) * scale - 1.0;
  const dvec4 x = dvec4(view.axes[0], 0) * view.focal.x * scale.x + w * centre.x;
  const dvec4 y = dvec4(-view.axes[1], 0) * view.focal.y * scale.y + w * centre.y;
  const dvec4 nearness = (one * depths.far - distance) / (depths.far - depths.near);
  const dvec4 z = view.orthographic ? nearness : (depths.cuts_at_far ? nearness : one) * depths.near;
  to_clip_ = glm::transpose(dmat4(x, y, z, w));
  planes_ = {w - x, w + x, w - y, w + y, w - z, depths.cuts_at_far ? z : one};
}

dmat4 Frustum::to_pixels() const {
  const dvec2 half = dvec2(rect_.size()) / 2.0;
  return dmat4(half.x, 0, 0, 0, 0, half.y, 0, 0, 0, 0, 1, 0, half.x, half.y, 0, 1) * to_clip_;
}

mat3 Frustum::rays(double forward) const {
  const dvec3 right = view_.axes[0] / view_.focal.x;
  const dvec3 down = -view_.axes[1] / view_.focal.y;
  const dvec2 corner = dvec2(rect_.low) - view_.centre;
  return dmat3(right, down, right * corner.x + down * corner.y - view_.axes[2] * forward);
}

Frustum::Overlap Frustum::overlap(const Box& box) const {
  const dvec3 centre = (box.low + box.high) / 2.0 - view_.eye;
  const dvec3 half = (box.high - box.low) / 2.0;
  Overlap result = Overlap::Whole;
  for (const dvec4& plane : planes_) {
    const double inside = glm::dot(dvec3(plane), centre) + plane.w;
    const double spread = glm::dot(glm::abs(dvec3(plane)), half);
    if (inside + spread < 0) return Overlap::None;
    if (inside - spread < 0) result = Overlap::Part;
  }
  return result;
}

Rect screen_rect(const View& view, const Box& box, const dmat4& matrix) {
  const dvec3 start = view.to_camera(transform_point(matrix, box.low));
  dmat3 edges = glm::transpose(view.axes) * dmat3(matrix);
  for (int axis = 0; axis < 3; ++axis) edges[axis] *= dvec3(1, -1, -1) * box.size()[axis];
  dvec2 low(infinity);
  dvec2 high(-infinity);
  int behind = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const dvec3 point = start + edges * dvec3(corner & 1, corner >> 1 & 1, corner >> 2);
    if (point.z <= 0) ++behind;
    const dvec2 pixel = view.to_pixel(point);
    low = glm::min(low, pixel);
    high = glm::max(high, pixel);
  }
  if (behind > 0) return behind == 8 ? Rect() : view.whole();
  constexpr double far_outside = 1e6;
  return {ivec2(glm::floor(glm::clamp(low, -far_outside, far_outside))),
          ivec2(glm::ceil(glm::clamp(high, -far_outside, far_outside))) + 1};
}

}  // namespace limn
