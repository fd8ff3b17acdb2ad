#pragma once

#include "image/picture.h"
#include "render/raster/staging.h"
#include "render/raster/visibility.h"
#include "render/resources/materials.h"
#include "render/shade/list_shader.h"

namespace limn {

/// Depth, ids and the other data, from the same geometry code as the colour but with one sample at each pixel's centre.
class DataPass {
 public:
  void render(Gpu& gpu, const Frame& frame, const PictureRequest& request, Picture& picture);

  static MapUse maps_for(const PictureRequest& request) { return {.color = request.albedo, .relief = request.normal}; }

 private:
  struct Outputs;

  void shade(Gpu& gpu, const Frustum& frustum, const Outputs& outputs, const View* next);
  void store(const World& world, const Frustum& frustum, const Outputs& outputs, Picture& picture) const;

  DrawList list_;
  Visibility visibility_;
  ListShader shader_;
  Fragments fragments_;
  std::array<std::vector<vec4>, 5> results_;
};

}  // namespace limn
