#pragma once

#include "scene/world.h"

namespace limn {

/// An instance that may be seen. Its faces have the ids from `first_id` on.
struct Draw {
  const Instance* instance;
  uint32_t first_id;
  uint32_t first_face;  // in the mesh pool
  uint32_t batch;
};

/// Finds the draw that owns an id of the visibility buffer, in which 0 stands for nothing.
class FaceIds {
 public:
  FaceIds() = default;
  /// The draws' ids rise from 1 with no gaps.
  explicit FaceIds(std::span<const Draw> draws);

  /// `guess` is tried first.
  [[nodiscard]] uint32_t find_draw(uint32_t id, uint32_t guess) const {
    if (id >= first_ids_[guess] && id < first_ids_[guess + 1]) return guess;
    const auto from = first_ids_.begin() + coarse_[id >> coarse_shift_];
    const auto to = first_ids_.begin() + coarse_[(id >> coarse_shift_) + 1] + 1;
    return uint32_t(std::upper_bound(from, to, id) - first_ids_.begin() - 1);
  }

 private:
  std::vector<uint32_t> first_ids_;
  std::vector<uint32_t> coarse_;  // the draw at every so many ids
  int coarse_shift_ = 0;
};

}  // namespace limn
