#pragma once

#include "scene/pose.h"

namespace limn {

struct Moment {
  int frame = 0;      // decides random draws
  double offset = 0;  // frames after it, for a shutter or for flow
};

using SceneSource = std::function<std::shared_ptr<const Scene>(Moment)>;

/// Where a ground's contact shadow lies.
struct GroundPatch {
  double height = 0;
  dvec2 low{0};  // in x and z
  dvec2 high{0};
  double reach = 0;  // how far past the geometry the shadow extends

  bool operator==(const GroundPatch&) const = default;
};

/// All that one picture is made from.
struct Shot {
  std::shared_ptr<const Scene> scene;
  std::shared_ptr<const World> world;
  View view;
  double shutter = 0;
  std::optional<GroundPatch> ground;
  bool is_fitted = false;  // whether the camera's distance was chosen to hold all, the ground's shadow too
};

/// The shot of this frame, or of so many frames later.
using ShotSource = std::function<Shot(double offset)>;

/// A scene over time. Whatever is fitted is fitted to all frames, so a frame does not depend on which are rendered.
class Sequence {
 public:
  explicit Sequence(SceneSource source);

  [[nodiscard]] const Scene& first() const { return *first_; }
  [[nodiscard]] int frames() const { return frames_; }
  Shot shot(size_t viewpoint, Moment moment);

 private:
  struct Posed {
    std::shared_ptr<const Scene> scene;
    std::shared_ptr<const World> world;
  };

  [[nodiscard]] bool spins() const;
  [[nodiscard]] double turn(Moment moment) const;
  [[nodiscard]] double camera_turn(Moment moment) const { return spins() ? 0 : turn(moment); }
  [[nodiscard]] Camera camera(const Posed& posed, size_t viewpoint, Moment moment) const;
  Posed posed(Moment moment);
  const Box& bounds();
  std::optional<GroundPatch> ground(const Scene& scene);
  double fitted(int group);

  SceneSource source_;
  std::shared_ptr<const Scene> first_;
  int frames_ = 1;
  dvec3 pivot_{0};
  Posed last_;
  Moment last_moment_;
  std::optional<Box> bounds_;
  std::map<int, double> fitted_;
};

}  // namespace limn
