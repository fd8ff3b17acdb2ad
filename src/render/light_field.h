#pragma once

#include "render/focus.h"
#include "render/shading.h"
#include "render/sky_axes.h"

namespace limn {

/// The environment's shadows and the light that bounces, for high quality. The scene is rasterised along some hundred
/// axes, keeping every layer, so that a shader can ask what a point sees along each. None of it depends on the camera,
/// so a still scene needs it once.
class LightField {
 public:
  /// Builds it unless it is already of this scene. The drawables must be resident.
  void update(Gpu& gpu, const Drawables& drawables, const View& view, int samples, Shadows& shadows);

  /// For fragments whose positions are relative to `origin`. Each sample takes its share of the axes.
  [[nodiscard]] ShadingInput input(const dvec3& origin, Sample sample) const;

  /// How much of its light each point of the ground loses to the geometry.
  Image<float> ground_shadow(Gpu& gpu, const Drawables& drawables, const Shot& shot, int samples, Shadows& shadows);

  [[nodiscard]] uint64_t key() const { return key_; }

 private:
  [[nodiscard]] ShadingInput input(const dvec3& origin, int first, int stride, float weight, const vec2& random) const;
  void upload_axes(Gpu& gpu, const Drawables& drawables, int count);
  void light_surfels(Gpu& gpu, const Fragments& surfels, const ShadowAtlas& shadows);

  uint64_t key_ = 0;
  Sphere near_;
  Sphere whole_;
  int side_ = 0;
  std::vector<SkyAxis> sky_axes_;
  gl::Table axes_{GL_RGBA32F};
  gl::Table nearest_{GL_R32UI};
  gl::Table rays_{GL_RGBA32UI};
  gl::Table sides_{GL_R32UI};
  gl::Table surfel_lights_{GL_RGBA32F};
  DrawList list_;
  Lights lights_;
  ListShader shader_;
};

}  // namespace limn
