#pragma once

#include "scene/world.h"

namespace limn {

/// The camera that a viewpoint stands for.
Camera choose_camera(const Scene& scene, const World& world, const Viewpoint& viewpoint);

/// Whether the camera depends on the box around the whole sequence.
bool needs_bounds(const Camera& camera);
/// Whether its distance, or its height if orthographic, comes from fitting the geometry.
bool needs_fit(const Camera& camera);

/// One camera at one moment of a sequence.
struct Aim {
  const Camera& camera;
  const World& world;
  ivec2 size;
  const Box& bounds;  // around the whole sequence
  double turn;        // degrees of a turntable's orbit
};

/// The least distance, or orthographic height, at which the geometry and `extra` points lie inside the margin.
double fit(const Aim& aim, std::span<const dvec3> extra);

/// `fitted` is the largest `fit` of the sequence.
View make_view(const Aim& aim, double fitted);

/// The centre of a named object or node, or its origin if it has no geometry.
dvec3 locate(const World& world, const std::string& name);

}  // namespace limn
