#pragma once

#include "render/trace/distribution.h"
#include "render/trace/ray_scene.h"
#include "render/trace/wave_shader.h"

namespace limn {

/// The faces that glow, in a few groups that are each sampled like one lamp.
class Emitters {
 public:
  struct Group {
    vec3 centre{0};
    float radius = 0;
    float intensity = 0;  // the mean over all directions
    size_t first = 0;     // among the faces
    Distribution faces;
  };
  struct Point {
    RayHit hit;  // with the distance from the receiver
    vec3 direction{0};
    float density = 0;  // for a unit of solid angle, once the group is chosen; 0 if the point faces away
  };

  /// Where a map or the user's GLSL decides how much a face glows, this asks the material.
  Emitters(WaveShader& shader, const RayScene& scene);

  [[nodiscard]] const std::vector<Group>& groups() const { return groups_; }
  /// The group that a draw is in, or null.
  [[nodiscard]] const Group* group_of(uint32_t draw) const;
  [[nodiscard]] Point sample(const Group& group, const vec3& receiver, vec2 random) const;
  /// Of `sample`, for a hit on a draw in a group.
  [[nodiscard]] float density(const RayHit& hit, const vec3& receiver) const;

  /// The radiance of a draw if it is the same all over, so that its material need not be asked.
  [[nodiscard]] std::optional<vec3> even_radiance(uint32_t draw) const;

 private:
  struct Face {
    uint32_t draw;
    uint32_t index;
    float area;
  };
  struct Place {
    uint32_t group = RayHit::none;
    uint32_t first = 0;  // of the draw's faces
  };

  std::vector<float> measure_power(WaveShader& shader) const;
  void add_group(size_t first, size_t end, const std::vector<float>& powers);

  const RayScene& scene_;
  std::vector<Face> faces_;
  std::vector<Place> places_;  // by draw
  std::vector<Group> groups_;
};

}  // namespace limn
