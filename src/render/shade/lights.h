#pragma once

#include "render/shade/shadows.h"

namespace limn {

// These two hold only floats, sixteen each, so that one also fits a matrix uniform.
struct LightRecord {    // shared with GLSL
  vec3 position;        // relative to the eye
  float inverse_range;  // 0 for no end
  vec3 color;           // times the intensity
  float radius;         // in radians for a directional light
  vec3 backward;        // against the way that it shines
  float is_directional;
  float cone_scale;  // of the cosine from a spot's axis
  float cone_offset;
  float shadow_kind;
  float shadow_cascades;
};

struct ShadowRecord {  // shared with GLSL
  vec3 origin;         // relative to the eye
  vec3 right;
  vec3 back;
  vec2 corner;  // these are as in ShadowFit
  float size;
  float scale;
  float inverse_depth_range;
  float near;
  float log_cascade_ratio;
};

struct ShadowedLight {  // shared with GLSL
  LightRecord light;
  ShadowRecord shadow;
};

/// A world's punctual lights, as shaders/shade/lights.glsl reads them.
class Lights {
 public:
  /// Positions are made relative to the eye. Each square of the frustum lists only the lights that reach it.
  void prepare(const std::vector<Light>& lights, const ShadowAtlas& shadows, const Frustum& frustum);

  [[nodiscard]] Defines defines(bool receives_shadow) const;
  void bind(const gl::Program& program) const;

 private:
  void make_lists(const std::vector<const Light*>& listed, const Frustum& frustum);

  const ShadowAtlas* shadows_ = nullptr;
  std::vector<ShadowedLight> suns_;
  size_t shadowed_suns_ = 0;  // a bit for each
  size_t listed_count_ = 0;
  bool listed_shadows_ = false;
  bool listed_suns_ = false;
  int squares_a_row_ = 0;
  gl::BufferTexture records_{GL_RGBA32UI};
  gl::BufferTexture lists_{GL_R32UI};
};

}  // namespace limn
