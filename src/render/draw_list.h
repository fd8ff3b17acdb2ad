#pragma once

#include "render/drawables.h"

namespace limn {

enum class Purpose {
  Color,
  Data,       // the nearest surface, counting glass, and blends from an alpha of 0.5
  Occlusion,  // what stops light: the same without glass, lines and points
};

/// An instance that may be seen. Its faces have the ids from `first_id` on.
struct Draw {
  const Instance* instance;
  uint32_t first_id;
  uint32_t first_face;  // in the mesh pool
  uint32_t base;
  uint32_t batch;
};

/// Draws of one group, which are next to each other.
struct Run {
  uint32_t first;
  uint32_t count;
};

/// The instances in one frustum, with their matrices on the device.
class DrawList {
 public:
  /// With no frustum, nothing is culled. Positions are relative to `origin`.
  void build(const Gpu& gpu, const Drawables& drawables, Purpose purpose, const dvec3& origin, const Frustum* frustum);
  /// Adds where each instance is among `twins`, for shaders with TWIN.
  void add_twins(const Gpu& gpu, const Drawables& twins);
  void bind(const gl::Program& program) const;

  [[nodiscard]] const Drawables& drawables() const { return *drawables_; }
  [[nodiscard]] Purpose purpose() const { return purpose_; }
  [[nodiscard]] const dvec3& origin() const { return origin_; }
  [[nodiscard]] const std::vector<Draw>& draws() const { return draws_; }
  [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }

  /// The index of the draw that owns an id. `guess` is tried first.
  [[nodiscard]] uint32_t find(uint32_t id, uint32_t guess) const {
    if (id >= first_ids_[guess] && id < first_ids_[guess + 1]) return guess;
    const auto from = first_ids_.begin() + coarse_[id >> coarse_shift_];
    const auto to = first_ids_.begin() + coarse_[(id >> coarse_shift_) + 1] + 1;
    return uint32_t(std::upper_bound(from, to, id) - first_ids_.begin() - 1);
  }

 private:
  void index_ids(uint32_t end);

  const Drawables* drawables_ = nullptr;
  Purpose purpose_ = Purpose::Color;
  dvec3 origin_{0};
  std::vector<Draw> draws_;
  std::vector<Run> runs_;
  std::vector<uint32_t> first_ids_;
  std::vector<uint32_t> coarse_;  // the draw at every so many ids
  int coarse_shift_ = 0;
  gl::Table records_{GL_RGBA32UI};
  gl::Table twins_{GL_RGBA32UI};
};

}  // namespace limn
