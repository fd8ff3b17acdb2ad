#pragma once

#include "image/patterns.h"
#include "scene/model.h"

namespace limn {

/// Centred on the origin.
std::vector<Placement> grid_placements(const glm::ivec3& count, const dvec3& spacing);

/// Around Y, starting on +Z, each turned so that its +Z points outwards.
std::vector<Placement> ring_placements(int count, double radius, double degrees);

/// Evenly at random in a box of `size`, or on `surface` between two heights if there is one.
struct Scatter {
  int count = 100;
  dvec3 size{10, 0, 10};
  MeshRef surface;
  dvec2 heights{-infinity, infinity};
  uint64_t seed = 0;
};

std::vector<Placement> scatter_placements(const Scatter& scatter);

/// Random differences between copies.
struct Variation {
  dvec3 rotation{0};  // up to half of this either way
  dvec2 scale{1};
  Ramp colors;
  uint64_t seed = 0;
};

void vary(std::vector<Placement>& placements, const Variation& variation);

/// Has always been running, so that the first frame is as full as any other. It repeats after `lifetime`.
struct Emitter {
  int count = 200;
  double lifetime = 2;
  dvec3 size{0};
  dvec3 velocity{0, 1, 0};
  double spread = 0.3;
  dvec3 gravity{0};
  std::vector<double> scales{1};  // over a particle's life
  Ramp colors;
  uint64_t seed = 0;
};

std::vector<Placement> particle_placements(const Emitter& emitter, double time);

}  // namespace limn
