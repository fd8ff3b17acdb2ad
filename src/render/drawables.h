#pragma once

#include "render/frustum.h"
#include "render/gpu.h"
#include "scene/sequence.h"

namespace limn {

/// How a fragment joins what is behind it.
enum class Role : uint8_t { Opaque, Blend, Add, Multiply, ClearGlass, Glass };

/// Instances that one shading call serves.
struct Batch {
  const Instance* example;
  Role role;
  bool tinted = false;
};

/// Instances that one rasterising call serves.
struct Group {
  uint32_t batch;
  std::vector<const Instance*> instances;
};

/// A world made ready for one view: sprites turned, levels of detail chosen, vertices moved, and all sorted by what
/// they share.
class Drawables {
 public:
  /// `adjusted` replaces the world's instances, and `owned` holds what they point to.
  Drawables(const Shot& shot, std::optional<std::vector<Instance>> adjusted,
            std::vector<std::shared_ptr<const void>> owned);
  Drawables(const Drawables&) = delete;
  Drawables& operator=(const Drawables&) = delete;
  ~Drawables() = default;

  /// Adds the ground, which must be last. It casts no shadow, and the data passes do not see it.
  void add_ground(const Instance& ground);

  [[nodiscard]] const Scene& scene() const { return *shot_.scene; }
  [[nodiscard]] const World& world() const { return *shot_.world; }
  [[nodiscard]] std::span<const Instance> instances() const { return instances_; }
  [[nodiscard]] const std::vector<Batch>& batches() const { return batches_; }
  [[nodiscard]] const std::vector<Group>& groups() const { return groups_; }
  [[nodiscard]] const Box& bounds() const { return bounds_; }
  [[nodiscard]] bool is_ground(const Instance& instance) const { return &instance == &ground_; }
  [[nodiscard]] bool has(Role role) const { return std::ranges::count(batches_, role, &Batch::role) > 0; }
  /// How many pixels lines and points may reach past their vertices.
  [[nodiscard]] int stroke_margin() const;
  /// The pixels outside which nothing is drawn.
  [[nodiscard]] Rect covered(const View& view) const;
  /// Equal for drawables that hide and reflect light alike.
  [[nodiscard]] uint64_t fingerprint() const;

 private:
  Shot shot_;
  std::optional<std::vector<Instance>> adjusted_;
  std::vector<std::shared_ptr<const void>> owned_;
  std::span<const Instance> instances_;
  Instance ground_;
  std::vector<Batch> batches_;
  std::vector<Group> groups_;
  Box bounds_;
  mutable std::optional<uint64_t> fingerprint_;
};

/// Puts the meshes of one or two moments on the device.
void make_resident(Gpu& gpu, const Drawables& drawables, const Drawables* twins = nullptr);

/// Whether the background is shaded for each pixel, rather than being one colour or none.
inline bool has_shaded_background(const Scene& scene) {
  return scene.background.kind != BackgroundKind::Transparent && scene.background.kind != BackgroundKind::Color;
}

/// Half the width of an instance's lines or points in pixels, or 0 if it is drawn as triangles.
float stroke_radius(const Instance& instance);

}  // namespace limn
