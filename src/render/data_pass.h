#pragma once

#include "render/color_pass.h"
#include "render/materials.h"

namespace limn {

/// Depth, ids and the other data, from the same geometry code as the colour but with one sample at each pixel's centre.
class DataPass {
 public:
  void render(Gpu& gpu, Staging& staging, const ShotSource& shots, const PictureRequest& request, Picture& picture);

  static MapUse maps_for(const PictureRequest& request) { return {false, request.albedo, request.normal}; }

 private:
  struct Outputs;

  void shade(Gpu& gpu, const Frustum& frustum, const Outputs& outputs, const View* next);
  void store(const Frustum& frustum, const Outputs& outputs, Picture& picture) const;

  DrawList list_;
  Visibility visibility_;
  ListShader shader_;
  Fragments fragments_;
  std::array<std::vector<vec4>, 5> results_;
};

}  // namespace limn
