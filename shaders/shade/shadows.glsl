// Filtered shadows from the atlas of render/shade/shadows.h. Each tap is compared with the receiver's own tangent
// plane, and the point is lifted by about a texel for what a plane cannot describe.

#include "records/ShadowKind.glsl"
#include "records/ShadowRecord.glsl"

uniform sampler2DShadow u_shadows;
uniform vec2 u_shadowTexel;

// In texels. A surface that faces the map needs least, and each lift moves the shadow. `tilt` is |n.x| + |n.y|.
float lift(float tilt) { return 0.5 + 0.7 * tilt; }

// `slope` is the change in depth for one texel.
float filterShadow(vec2 corner, float size, vec2 place, float depth, vec2 slope, const int taps) {
  float border = 0.5 * float(taps) + 0.5;
  vec2 texel = corner + clamp((place * 0.5 + 0.5) * size, border, size - border);
  float lit = 0.0;
  for (int y = 0; y < taps; ++y) {
    for (int x = 0; x < taps; ++x) {
      vec2 offset = vec2(x, y) - 0.5 * float(taps - 1);
      float planeDepth = max(depth, 0.0) + max(dot(offset, slope), 0.0);
      lit += textureLod(u_shadows, vec3((texel + offset) * u_shadowTexel, planeDepth), 0.0);
    }
  }
  return lit / float(taps * taps);
}

float parallelShadow(ShadowRecord shadow, float cascades, vec3 position, vec3 normal) {
  mat3 axes = mat3(shadow.right, cross(shadow.back, shadow.right), shadow.back);
  vec3 p = (position - shadow.origin) * axes;
  vec3 n = normal * axes;
  float outwards = max(max(abs(p.x), abs(p.y)) * shadow.scale * 1.02, 1.0);
  float cascade = min(ceil(log2(outwards) / shadow.logCascadeRatio), cascades - 1.0);
  float scale = shadow.scale * exp2(-cascade * shadow.logCascadeRatio);
  float texel = 2.0 / (scale * shadow.size);
  p += n * texel * lift(abs(n.x) + abs(n.y)) + vec3(0.0, 0.0, texel * 0.5);
  vec2 slope = -n.xy / max(n.z, 0.15) * texel * shadow.inverseDepthRange;
  return filterShadow(shadow.corner + vec2(cascade * shadow.size, 0.0), shadow.size, p.xy * scale,
                      0.5 + p.z * shadow.inverseDepthRange + 2e-7, slope, 3);
}

// Into the space of a cube's face, in which it looks along -z. render/shade/shadow_fit.cpp has the same six.
vec3 intoFace(vec3 v, float axis, float side) {
  v = axis < 0.5 ? v.yzx : (axis < 1.5 ? v.zxy : v);
  return v * vec3(side, 1.0, side);
}

float perspectiveShadow(ShadowRecord shadow, bool cube, vec3 position, vec3 normal) {
  mat3 axes = mat3(shadow.right, cross(shadow.back, shadow.right), shadow.back);
  vec3 p = (position - shadow.origin) * axes;
  vec3 n = normal * axes;
  float texel = 2.0 / (shadow.scale * shadow.size);
  float farthest = largest(abs(p));
  vec3 acrossMap = cube ? vec3(lessThan(abs(p), vec3(farthest))) : vec3(1.0, 1.0, 0.0);
  p += n * farthest * texel * lift(dot(abs(n), acrossMap));
  float axis = !cube || abs(p.z) >= max(abs(p.x), abs(p.y)) ? 2.0 : (abs(p.x) >= abs(p.y) ? 0.0 : 1.0);
  float side = cube && intoFace(p, axis, 1.0).z > 0.0 ? -1.0 : 1.0;
  p = intoFace(p, axis, side);
  n = intoFace(n, axis, side);
  float away = max(-p.z, shadow.near);
  float depth = shadow.near / away;
  vec2 slope = -n.xy / max(-dot(n, p) / away, 0.15) * texel * depth;
  float cell = cube ? 2.0 * axis + 0.5 - 0.5 * side : 0.0;
  return filterShadow(shadow.corner + vec2(cell * shadow.size, 0.0), shadow.size,
                      p.xy / away * shadow.scale, depth * (1.0 + 0.5 * texel), slope, PERSPECTIVE_TAPS);
}
