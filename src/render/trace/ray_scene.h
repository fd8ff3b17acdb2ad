#pragma once

#include "render/raster/draw_list.h"
#include "render/trace/ray_geometry.h"

namespace limn {

struct Ray {
  vec3 origin{0};
  vec3 direction{0};  // of unit length
  float length = std::numeric_limits<float>::infinity();
};

/// Which surfaces a ray can meet. A camera ray has the first three in turn.
enum class Sight : uint8_t {
  Overlay,  // those that nothing hides
  Camera,
  Underlay,   // those that hide nothing
  Sharp,      // in a mirror or through glass: all faces from both sides, but no lines or points
  Scattered,  // of those, the ones that cast shadows or glow
  Shadow,     // the ones that cast shadows
};

struct RayHit {
  static constexpr uint32_t none = ~0U;

  uint32_t draw = none;
  uint32_t face = 0;  // in the mesh
  vec2 barycentrics{0};
  float distance = 0;
  vec3 position{0};
  vec3 normal{0};    // of the face, on the ray's side
  float margin = 0;  // how far along that a new ray must start, so that rounding cannot make it meet this face
  bool is_front = true;
  uint32_t also_leaves = none;  // the solid whose back lies on this solid's front

  /// Where a ray that leaves in `direction` starts.
  [[nodiscard]] vec3 start(const vec3& direction) const {
    return position + normal * std::copysign(margin, glm::dot(direction, normal));
  }
};

/// What rays need to know of a draw.
struct RayTraits {
  const Instance* instance = nullptr;
  const Material* material = nullptr;
  vec3 reach{0};  // how far its bounds lie from the origin
  uint32_t batch = 0;
  BlendMode blend_mode = BlendMode::Opaque;
  uint8_t sights = 0;      // a bit for each
  uint8_t seen_sides = 3;  // by the camera: 1 for the front and 2 for the back
  bool is_sheer = false;   // only its material can tell how much light passes
  bool is_solid_glass = false;
  bool is_polished = false;  // it only mirrors and refracts
  bool takes_light_from_behind = false;
  bool is_unlit = false;
  bool is_stroke = false;
  bool flips_winding = false;

  [[nodiscard]] bool shows(bool is_front) const { return (seen_sides & (is_front ? 1 : 2)) != 0; }
};

/// Finds what rays meet, by the rules that the rasteriser follows. Any thread may call it.
class RayScene {
 public:
  /// The arguments must outlive it.
  RayScene(const DrawList& list, const RayGeometry& geometry);

  [[nodiscard]] const DrawList& list() const { return list_; }
  [[nodiscard]] const RayTraits& of(uint32_t draw) const { return draws_[draw]; }
  /// Whether any draw can be met with this sight.
  [[nodiscard]] bool has(Sight sight) const { return (any_sights_ >> int(sight) & 1) != 0; }

  /// The stencil masks that a camera ray lies in.
  [[nodiscard]] uint8_t masks_along(const Ray& ray) const;
  /// The nearest hit, whose draw is none if there is none.
  [[nodiscard]] RayHit intersect(const Ray& ray, Sight sight, uint8_t masks) const;
  /// Where two solids of glass touch, makes a hit on either into the step from the one to the other.
  void merge_touching_glass(const Ray& ray, RayHit& hit) const;

  enum class Blockage { None, Sheer, Opaque };
  [[nodiscard]] Blockage blockage(const Ray& ray) const;

  [[nodiscard]] std::array<vec3, 3> corners(uint32_t draw, uint32_t face) const;
  /// As a ray in `direction` would meet it, but for the distance.
  [[nodiscard]] RayHit point_on(uint32_t draw, uint32_t face, const vec2& barycentrics, const vec3& direction) const;

 private:
  struct RayContext;

  [[nodiscard]] bool is_clipped(const RayTraits& draw, const vec3& point) const;
  [[nodiscard]] RayHit nearest(RayContext& context) const;

  const DrawList& list_;
  const RayGeometry& geometry_;
  const Embree& embree_;
  std::vector<RayTraits> draws_;
  std::vector<vec4> clip_planes_;
  uint8_t any_sights_ = 0;
  bool has_masks_ = false;
  bool filters_shadows_ = false;  // whether some face may let a shadow ray pass
  size_t solids_ = 0;
};

/// Whether the material may give off light of its own.
bool may_glow(const Material& material);

}  // namespace limn
