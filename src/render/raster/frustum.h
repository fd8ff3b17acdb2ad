#pragma once

#include <array>

#include "scene/camera.h"

namespace limn {

/// Distances along the view axis.
struct DepthRange {
  double near = 0;
  double far = 1;
  bool cuts_at_far = false;  // otherwise a perspective frustum has no far end
};

/// Holds all of `bounds` that lies in front of the camera, and between its own near and far planes.
DepthRange depth_range(const View& view, const Box& bounds);

/// What one rectangle of a view's pixels sees. Shaders work relative to the eye, so that floats are exact enough at
/// any distance from the origin. Row 0 is the top of the picture, which mirrors the winding.
class Frustum {
 public:
  Frustum(const View& view, const Rect& rect, const DepthRange& depths);

  [[nodiscard]] const View& view() const { return view_; }
  [[nodiscard]] const Rect& rect() const { return rect_; }
  [[nodiscard]] const DepthRange& depths() const { return depths_; }
  /// From a position relative to the eye.
  [[nodiscard]] const dmat4& to_clip() const { return to_clip_; }
  /// From there to homogeneous pixels within the rectangle, with depth as in clip space.
  [[nodiscard]] dmat4 to_pixels() const;
  /// For (x, y, 1) within the rectangle.
  [[nodiscard]] mat3 ray_origins() const { return view_.orthographic ? rays(0) : mat3(0); }
  [[nodiscard]] mat3 ray_directions() const {
    return view_.orthographic ? mat3(vec3(0), vec3(0), -view_.axes[2]) : rays(1);
  }

  /// Culls what lies further along the view axis.
  void end_at(double distance) { planes_.back() = dvec4(view_.axes[2], distance); }

  enum class Overlap { None, Part, Whole };
  /// `box` is in world space.
  [[nodiscard]] Overlap overlap(const Box& box) const;

 private:
  [[nodiscard]] mat3 rays(double forward) const;

  View view_;
  Rect rect_;
  DepthRange depths_;
  dmat4 to_clip_{0};
  std::array<dvec4, 6> planes_{};
};

/// The pixels that a box may cover after `matrix`, or the whole view if it reaches behind the camera.
Rect screen_rect(const View& view, const Box& box, const dmat4& matrix = dmat4(1));

}  // namespace limn
