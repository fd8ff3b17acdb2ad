#pragma once

#include "render/raster/collector.h"
#include "render/raster/rasteriser.h"

namespace limn {

/// All the surfaces in front of the depth buffer, however many, gathered in one pass and sorted here.
class Layers {
 public:
  /// Gathers rows of samples of the bound target from `rows.x` on: up to `rows.y` if memory allows, and otherwise
  /// fewer. `size` is the viewport's. Rows come in whole pixels of `supersampling` by `supersampling` samples. Returns
  /// where they end.
  int gather(Gpu& gpu, const DrawList& list, const Frustum& frustum, ivec2 size, ivec2 rows, int supersampling);

  /// The pixel's surfaces: sample after sample, each from front to back.
  [[nodiscard]] std::span<const LayerSample> at(int x, int y) const {
    const size_t pixel = size_t(y - first_row_) * width_ + x;
    return {sorted_.data() + starts_[pixel], starts_[pixel + 1] - starts_[pixel]};
  }
  [[nodiscard]] bool row_is_empty(int y) const {
    return starts_[size_t(y - first_row_) * width_] == starts_[size_t(y + 1 - first_row_) * width_];
  }

 private:
  void sort(size_t count, ivec2 rows, int supersampling);

  gl::BufferTexture count_{GL_R32UI};
  gl::BufferTexture samples_{GL_R32UI};
  std::vector<LayerSample> unsorted_;
  std::vector<LayerSample> sorted_;
  std::vector<uint32_t> starts_;
  int rows_that_fit_ = 1;  // a guess from the rows before
  int first_row_ = 0;
  size_t width_ = 0;
};

}  // namespace limn
