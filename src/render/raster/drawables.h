#pragma once

#include "render/raster/frustum.h"
#include "scene/world.h"

namespace limn {

/// How a fragment joins what is behind it.
enum class BlendMode : uint8_t { Opaque, Blend, Add, Multiply, ClearGlass, Glass };

/// Instances that one shading call serves.
struct Batch {
  const Instance* example;
  BlendMode blend_mode;
  bool tinted = false;
};

/// Instances that one rasterising call serves.
struct Group {
  uint32_t batch;
  std::vector<const Instance*> instances;
};

/// The geometry of one shot, sorted by what it shares. It holds all that rasterising depends on but the camera, and
/// nothing of the lighting.
class Drawables {
 public:
  /// `owner` keeps the instances alive, with their meshes and materials.
  Drawables(std::span<const Instance> instances, std::vector<ClipPlane> clip_planes, const ShaderGlobals& globals,
            std::shared_ptr<const void> owner);

  /// A copy with the ground last. The ground must outlive it, and is not among its `instances`.
  [[nodiscard]] Drawables with_ground(const Instance& ground) const;
  /// Whether every pass would draw the two alike.
  [[nodiscard]] bool equals(const Drawables& other) const;

  uint64_t serial = next_serial();  // shared only by equal ones

  [[nodiscard]] std::span<const Instance> instances() const { return instances_; }
  [[nodiscard]] const std::vector<ClipPlane>& clip_planes() const { return clip_planes_; }
  [[nodiscard]] const ShaderGlobals& globals() const { return globals_; }
  [[nodiscard]] std::vector<const Mesh*> meshes() const;
  [[nodiscard]] const std::vector<Batch>& batches() const { return batches_; }
  [[nodiscard]] const std::vector<Group>& groups() const { return groups_; }
  [[nodiscard]] const Box& bounds() const { return bounds_; }
  [[nodiscard]] bool is_ground(const Instance& instance) const { return &instance == ground_; }
  [[nodiscard]] bool has(BlendMode blend_mode) const {
    return std::ranges::count(batches_, blend_mode, &Batch::blend_mode) > 0;
  }
  /// How many pixels lines and points may reach past their vertices.
  [[nodiscard]] int stroke_margin() const;
  /// The pixels outside which nothing is drawn.
  [[nodiscard]] Rect covered(const View& view) const;

 private:
  std::shared_ptr<const void> owner_;
  std::span<const Instance> instances_;
  std::vector<ClipPlane> clip_planes_;
  ShaderGlobals globals_;  // zero unless a material has a shader
  const Instance* ground_ = nullptr;
  std::vector<Batch> batches_;
  std::vector<Group> groups_;
  Box bounds_;
};

/// Half the width of an instance's lines or points in pixels, or 0 if it is drawn as triangles.
float stroke_radius(const Instance& instance);

}  // namespace limn
