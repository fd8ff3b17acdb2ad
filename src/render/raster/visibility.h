#pragma once

#include "render/raster/fragments.h"
#include "render/raster/layers.h"

namespace limn {

/// Finds which faces show in a tile. Only depth and a face's id are rasterised; everything else waits for shading.
class Visibility {
 public:
  /// `supersampling` is 1 for a sample at each pixel's centre, or 2 for four samples. The arguments must outlive
  /// `collect`.
  void draw(Gpu& gpu, const DrawList& list, const Frustum& frustum, int supersampling);

  /// Appends the fragments of rows from `row` on until there are `enough`, and returns the next row. With
  /// `background`, the samples that nothing opaque covers get a fragment too.
  int collect(Gpu& gpu, int row, size_t enough, bool background, Fragments& fragments);

  [[nodiscard]] const gl::Texture& depths() const { return target_.texture(1); }
  [[nodiscard]] int supersampling() const { return supersampling_; }

 private:
  const DrawList* list_ = nullptr;
  const Frustum* frustum_ = nullptr;
  int supersampling_ = 1;
  bool has_layers_ = false;
  int layers_end_ = 0;
  gl::Target target_;
  Layers layers_;
  std::vector<uint32_t> ids_;
};

}  // namespace limn
