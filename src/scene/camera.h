#pragma once

#include <optional>
#include <string>

#include "base/maths.h"

namespace limn {

enum class Projection { Perspective, Orthographic };

struct Orbit {
  double azimuth = 30;
  double elevation = 20;
  std::optional<double> distance;
  std::optional<double> radii;
};

/// In pixels, with the origin at the top left corner of the image.
struct Intrinsics {
  std::optional<double> fx;
  std::optional<double> fy;
  std::optional<double> cx;
  std::optional<double> cy;
};

/// A camera as the user describes it. What is left out is worked out from the scene.
struct Camera {
  Projection projection = Projection::Perspective;
  std::optional<dmat4> pose;  // camera to world, looking along -Z
  std::optional<dvec3> position;
  std::optional<dvec3> target;
  std::string look_at;  // an object's name
  dvec3 up{0, 1, 0};
  Orbit orbit;
  double fov = 30;
  std::optional<double> height;
  std::optional<Intrinsics> intrinsics;
  double margin = 0.05;
  double aperture = 0;
  std::optional<double> focus;
  std::string focus_on;
  double shutter = 0;
  double near = 0;  // it sees only what lies between these, along its axis
  double far = infinity;
};

/// A camera with everything worked out.
struct View {
  dvec3 eye{0};
  dmat3 axes{1};  // right, up and back
  bool orthographic = false;
  ivec2 size{0};
  dvec2 focal{1};   // pixels for a unit of slope, or for a scene unit if orthographic
  dvec2 centre{0};  // the principal point
  double subject_distance = 1;
  double focus = 1;
  double aperture = 0;
  double near = 0;
  double far = infinity;

  /// x right, y down, and z the distance along the view axis.
  [[nodiscard]] dvec3 to_camera(const dvec3& point) const { return (point - eye) * axes * dvec3(1, -1, -1); }
  [[nodiscard]] dvec2 to_pixel(const dvec3& in_camera) const {
    return centre + focal * dvec2(in_camera) / (orthographic ? 1 : in_camera.z);
  }
  [[nodiscard]] Rect whole() const { return {ivec2(0), size}; }
  /// The same view as an image of another size.
  [[nodiscard]] View resized(ivec2 new_size) const {
    View view = *this;
    view.size = new_size;
    view.focal *= dvec2(new_size) / dvec2(size);
    view.centre *= dvec2(new_size) / dvec2(size);
    return view;
  }
  bool operator==(const View&) const = default;
};

}  // namespace limn
