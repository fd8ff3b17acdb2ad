#pragma once

#include "render/shadows.h"

namespace limn {

/// A world's punctual lights, as shaders/lights.glsl reads them.
class Lights {
 public:
  /// Positions are made relative to the eye. Each square of the frustum lists only the lights that reach it.
  void prepare(const std::vector<Light>& lights, const ShadowAtlas& shadows, const Frustum& frustum);

  [[nodiscard]] Defines defines(bool receives_shadow) const;
  void bind(const gl::Program& program) const;

 private:
  using Record = std::array<vec4, 8>;

  void make_lists(const std::vector<const Light*>& listed, const Frustum& frustum);

  const ShadowAtlas* shadows_ = nullptr;
  std::vector<Record> suns_;
  size_t shadowed_suns_ = 0;  // a bit for each
  size_t listed_count_ = 0;
  bool listed_shadows_ = false;
  bool listed_suns_ = false;
  vec2 squares_{0};
  gl::Table records_{GL_RGBA32F};
  gl::Table lists_{GL_R32UI};
};

}  // namespace limn
