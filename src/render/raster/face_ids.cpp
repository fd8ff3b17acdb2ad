#include "render/raster/face_ids.h"

#include <bit>

namespace limn {

FaceIds::FaceIds(std::span<const Draw> draws) {
  const uint32_t end = draws.empty() ? 1 : draws.back().first_id + uint32_t(draws.back().instance->mesh->faces.size());
  for (const Draw& draw : draws) first_ids_.push_back(draw.first_id);
  first_ids_.push_back(end);
  coarse_shift_ = int(std::bit_width(end / (draws.size() + 1)));
  uint32_t draw = 0;
  for (uint64_t step = 0; step <= (uint64_t(end) >> coarse_shift_) + 1; ++step) {
    while (draw + 1 < draws.size() && first_ids_[draw + 1] <= step << coarse_shift_) ++draw;
    coarse_.push_back(draw);
  }
}

}  // namespace limn
