#pragma once

#include "render/focus.h"
#include "render/fragments.h"
#include "render/layers.h"
#include "render/sky_axes.h"

namespace limn {

/// The surfaces that grids of parallel rays cross, as shaders/light_field.glsl reads them. Crossings that lie close
/// together on one surface share a surfel: a point whose light is worked out once for them all.
class Crossings {
 public:
  /// `list` holds all that stops light. `whole` is around it.
  Crossings(const DrawList& list, const Sphere& whole, int side) : list_(list), whole_(whole), side_(side) {}

  /// Adds a grid across `region`, along the axis.
  void add_grid(Gpu& gpu, const SkyAxis& axis, const Sphere& region);

  std::vector<uvec4> rays;
  std::vector<uint32_t> sides;  // for each crossing, the index in `surfels` of the side that faces the ray's start
  Fragments surfels;            // front and back in turn

  /// The width of the cells in which crossings share a surfel.
  static double surfel_width(const Sphere& region) { return region.radius / 40; }

 private:
  struct Face {
    uint32_t id = 0;
    uint32_t draw = 0;
    dvec3 corner{0};
    dvec3 edge1{0};
    dvec3 edge2{0};
    dvec3 normal{0};
    uint64_t key = 0;
  };

  void look_up(uint32_t id);
  uint32_t side_at(const dvec3& point, const dvec3& along, double width);

  const DrawList& list_;
  Sphere whole_;
  int side_;
  gl::Target target_;
  Layers layers_;
  std::vector<Face> faces_{256};  // recently used, by the low bits of their ids
  const Face* face_ = nullptr;
  std::vector<std::pair<uint64_t, uint32_t>> cells_{size_t{1} << 16};  // a hash table of surfels
};

}  // namespace limn
