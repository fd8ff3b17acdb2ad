// Writes which face covers a sample (IDS), appends it to a list of layers (LAYERS), or leaves only its depth.

#include "common.glsl"
#define VARYING in
#include "raster/varyings.glsl"

#ifdef IDS
out uint o_id;
#endif

#ifdef LAYERS
#include "records/LayerSample.glsl"
layout(early_fragment_tests) in;
layout(std430, binding = 0) buffer Count { uint layerCount; };
layout(std430, binding = 1) writeonly buffer Layers { uint layerWords[]; };
uniform int u_capacity;
uniform int u_inFront;  // 1 for a surface that nothing hides
#endif

#ifdef CLIP_PLANES
uniform vec4 u_clipPlanes[CLIP_PLANES];
#endif

#ifdef ALPHA_TEST
#include "resources/material.glsl"
uniform float u_keptFromAlpha;
uniform float u_keptBelowAlpha;

float coverage() {
  Point point;
  point.position = v_position;
  point.local = v_local;
  point.view = -unit(v_position);
  point.normal = point.faceNormal = unit(v_normal);
  point.tangent = point.bitangent = vec3(0.0);
  point.uvGradient = mat2x3(0.0);
  point.scale = 1.0;
  point.color = v_color;
  for (int set = 0; set < UV_SETS; ++set) point.uv[set] = Uv(v_uv[set], dFdx(v_uv[set]), dFdy(v_uv[set]));
  return evaluate(point).alpha;
}
#endif

void main() {
#ifdef ALPHA_TEST
  float alpha = coverage();
  if (alpha < u_keptFromAlpha || alpha >= u_keptBelowAlpha) discard;
#endif
#ifdef CLIP_PLANES
  for (int i = 0; i < CLIP_PLANES; ++i) {
    if (dot(u_clipPlanes[i], vec4(v_position, 1.0)) < 0.0) discard;
  }
#endif
#if defined(STROKES)
  if (length(vec2(v_stroke.x - clamp(v_stroke.x, 0.0, v_stroke.z), v_stroke.y)) > 1.0) discard;
  uint id = v_id;
#elif defined(IDS) || defined(LAYERS)
  uint id = v_id + uint(gl_PrimitiveID);
#endif
#ifdef IDS
  o_id = id;
#endif
#ifdef LAYERS
  uint slot = atomicAdd(layerCount, 1u);
  if (slot < uint(u_capacity)) {
    LayerSample layer;
    layer.x = uint(gl_FragCoord.x);
    layer.y = uint(gl_FragCoord.y);
    layer.depth = floatBitsToUint(max(gl_FragCoord.z, 0.0)) | uint(u_inFront) << 31;
    layer.id = id;
    uvec4 words = packLayerSample(layer, 0);
    layerWords[3u * slot] = words.x;
    layerWords[3u * slot + 1u] = words.y;
    layerWords[3u * slot + 2u] = words.z;
  }
#endif
}
