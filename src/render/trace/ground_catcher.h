#pragma once

#include "render/trace/shadow_rays.h"

namespace limn {

/// Where the shadow can lie. The shot must have a ground.
GroundPatch traced_patch(const Shot& shot);

/// The ground is not a surface that rays meet. Where the background shows, it is darkened by the share of light that
/// a level floor would lose there.
class GroundCatcher {
 public:
  GroundCatcher(const TracedScene& scene, const GroundPatch& patch);

  /// Where a ray crosses the ground from above, if a shadow can lie there.
  [[nodiscard]] std::optional<vec3> point_along(const Ray& ray) const;
  /// Adds to the pixel's shade. `open` is how much of the background shows through that point.
  void catch_shadow(ShadowRays& shadows, ShadowRay shadow, const vec3& point, const vec3& open,
                    PathRandom random) const;

 private:
  [[nodiscard]] float fade_at(const vec3& point) const;

  const TracedScene& scene_;
  GroundPatch patch_;
  float height_;
  float opacity_;
};

}  // namespace limn
