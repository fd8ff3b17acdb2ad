#include "geometry/placements.h"

#include <array>

#include "base/caps.h"
#include "base/error.h"

namespace limn {
namespace {

enum class Draw : uint64_t { Position, Face, Rotation, Scale, Color, Birth, Velocity };

/// Three numbers from 0 to 1 that depend on nothing but the arguments.
dvec3 draw(uint64_t seed, uint64_t number, Draw purpose) {
  const uint64_t bits = Hash().add(std::array{seed, number, uint64_t(purpose)}).value();
  constexpr uint64_t mask = (1 << 21) - 1;
  return (dvec3(bits & mask, bits >> 21 & mask, bits >> 42 & mask) + 0.5) / double(mask + 1);
}

template <class Matrix>
std::vector<Placement> place(size_t count, const Matrix& matrix) {
  std::vector<Placement> placements(count);
  for (uint32_t i = 0; i < count; ++i) placements[i] = {matrix(i), vec4(1), i};
  return placements;
}

std::vector<Placement> scatter_on_surface(const Scatter& scatter) {
  const Mesh& mesh = *scatter.surface;
  const auto corners = [&](size_t face) {
    return dmat3(mesh.positions[mesh.faces[face].x], mesh.positions[mesh.faces[face].y],
                 mesh.positions[mesh.faces[face].z]);
  };
  std::vector<double> areas = {0};
  for (size_t face = 0; face < mesh.faces.size(); ++face) {
    const dmat3 p = corners(face);
    const double height = (p * dvec3(1.0 / 3)).y;
    const bool allowed = height >= scatter.heights.x && height <= scatter.heights.y;
    areas.push_back(areas.back() + (allowed ? glm::length(glm::cross(p[1] - p[0], p[2] - p[0])) : 0));
  }
  if (areas.back() == 0) bad_input("the surface has no area to scatter on");
  return place(scatter.count, [&](uint32_t i) {
    const dvec3 random = draw(scatter.seed, i, Draw::Face);
    const size_t face = std::ranges::upper_bound(areas, random.z * areas.back()) - areas.begin() - 1;
    const double root = std::sqrt(random.x);
    return translation(corners(face) * dvec3(1 - root, root * random.y, root * (1 - random.y)));
  });
}

}  // namespace

std::vector<Placement> grid_placements(const glm::ivec3& count, const dvec3& spacing) {
  const double total = double(count.x) * count.y * count.z;
  if (total > limits::instances)
    bad_input("the grid has {:.0f} instances, and the limit is {}", total, limits::instances);
  return place(size_t(total), [&](uint32_t i) {
    const dvec3 cell(i % count.x, i / count.x % count.y, i / count.x / count.y);
    return translation((cell - dvec3(count - 1) / 2.0) * spacing);
  });
}

std::vector<Placement> ring_placements(int count, double radius, double degrees) {
  const int gaps = degrees < 360 ? std::max(count - 1, 1) : count;
  return place(count, [&](uint32_t i) {
    const dmat3 rotation = rotation_from_euler({0, degrees * i / gaps, 0});
    return Transform{rotation[2] * radius, rotation}.matrix();
  });
}

std::vector<Placement> scatter_placements(const Scatter& scatter) {
  if (scatter.surface) return scatter_on_surface(scatter);
  return place(scatter.count,
               [&](uint32_t i) { return translation((draw(scatter.seed, i, Draw::Position) - 0.5) * scatter.size); });
}

void vary(std::vector<Placement>& placements, const Variation& variation) {
  for (Placement& placement : placements) {
    const auto random = [&](Draw purpose) { return draw(variation.seed, placement.number, purpose); };
    const dmat3 rotation = rotation_from_euler((random(Draw::Rotation) - 0.5) * variation.rotation);
    const double scale = std::lerp(variation.scale.x, variation.scale.y, random(Draw::Scale).x);
    placement.matrix *= Transform{dvec3(0), rotation, dvec3(scale)}.matrix();
    if (!variation.colors.empty()) placement.tint *= ramp_at(variation.colors, random(Draw::Color).x);
  }
}

std::vector<Placement> particle_placements(const Emitter& emitter, double time) {
  Ramp scales;
  for (const double scale : emitter.scales) scales.emplace_back(scale);
  std::vector<Placement> placements(emitter.count);
  for (uint32_t i = 0; i < placements.size(); ++i) {
    const double lives = time / emitter.lifetime + (i + draw(emitter.seed, i, Draw::Birth).x) / emitter.count;
    const double life = glm::fract(lives);
    const double age = life * emitter.lifetime;
    const dvec3 random = draw(emitter.seed, i, Draw::Velocity);
    const double height = 2 * random.x - 1;
    const double ring = std::sqrt(1 - square(height));
    const dvec3 in_ball =
        std::cbrt(random.z) * dvec3(ring * std::cos(2 * pi * random.y), height, ring * std::sin(2 * pi * random.y));
    const dvec3 position = (draw(emitter.seed, i, Draw::Position) - 0.5) * emitter.size +
                           (emitter.velocity + in_ball * emitter.spread) * age + emitter.gravity * (age * age / 2);
    // A particle that is born again is a new one, which flow must not connect with the old.
    const uint32_t number = i + emitter.count * (uint32_t(int64_t(std::floor(lives))) % 2);
    placements[i] = {Transform{position, dmat3(1), dvec3(ramp_at(scales, life).x)}.matrix(),
                     emitter.colors.empty() ? vec4(1) : ramp_at(emitter.colors, life), number};
  }
  return placements;
}

}  // namespace limn
