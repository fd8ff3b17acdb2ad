// Filtered shadows from the atlas of render/shadows.cpp. No bias is tuned: each tap is compared with the receiver's own
// tangent plane, and the point is lifted by about a texel for what a plane cannot describe.

uniform sampler2DShadow u_shadows;
uniform vec2 u_shadowTexel;

struct Shadow {
  vec4 origin;  // w: 0 none, 1 parallel, 2 cone, 3 cube
  vec4 right;   // w: the first cell's x
  vec4 back;    // w: its y
  vec4 shape;   // cell size; 1 / half extent; then for parallel 1 / depth range and log2 of the cascades' ratio, else near
};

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
      lit += textureLod(u_shadows, vec3((texel + offset) * u_shadowTexel, max(depth, 0.0) + max(dot(offset, slope), 0.0)), 0.0);
    }
  }
  return lit / float(taps * taps);
}

float parallelShadow(Shadow shadow, float cascades, vec3 position, vec3 normal) {
  mat3 axes = mat3(shadow.right.xyz, cross(shadow.back.xyz, shadow.right.xyz), shadow.back.xyz);
  vec3 p = (position - shadow.origin.xyz) * axes;
  vec3 n = normal * axes;
  float outwards = max(max(abs(p.x), abs(p.y)) * shadow.shape.y * 1.02, 1.0);
  float cascade = min(ceil(log2(outwards) / shadow.shape.w), cascades - 1.0);
  float scale = shadow.shape.y * exp2(-cascade * shadow.shape.w);
  float texel = 2.0 / (scale * shadow.shape.x);
  p += n * texel * lift(abs(n.x) + abs(n.y)) + vec3(0.0, 0.0, texel * 0.5);
  vec2 slope = -n.xy / max(n.z, 0.15) * texel * shadow.shape.z;
  return filterShadow(vec2(shadow.right.w + cascade * shadow.shape.x, shadow.back.w), shadow.shape.x, p.xy * scale,
                      0.5 + p.z * shadow.shape.z + 2e-7, slope, 3);
}

// Into the space of a cube's face, in which it looks along -z. render/shadows.cpp has the same six.
vec3 intoFace(vec3 v, float axis, float side) {
  v = axis < 0.5 ? v.yzx : (axis < 1.5 ? v.zxy : v);
  return v * vec3(side, 1.0, side);
}

float perspectiveShadow(Shadow shadow, vec3 position, vec3 normal) {
  mat3 axes = mat3(shadow.right.xyz, cross(shadow.back.xyz, shadow.right.xyz), shadow.back.xyz);
  vec3 p = (position - shadow.origin.xyz) * axes;
  vec3 n = normal * axes;
  float texel = 2.0 / (shadow.shape.y * shadow.shape.x);
  bool cube = shadow.origin.w > 2.5;
  float farthest = largest(abs(p));
  vec3 acrossMap = cube ? vec3(lessThan(abs(p), vec3(farthest))) : vec3(1.0, 1.0, 0.0);
  p += n * farthest * texel * lift(dot(abs(n), acrossMap));
  float axis = !cube || abs(p.z) >= max(abs(p.x), abs(p.y)) ? 2.0 : (abs(p.x) >= abs(p.y) ? 0.0 : 1.0);
  float side = cube && intoFace(p, axis, 1.0).z > 0.0 ? -1.0 : 1.0;
  p = intoFace(p, axis, side);
  n = intoFace(n, axis, side);
  float away = max(-p.z, shadow.shape.z);
  float depth = shadow.shape.z / away;
  vec2 slope = -n.xy / max(-dot(n, p) / away, 0.15) * texel * depth;
  float cell = cube ? 2.0 * axis + 0.5 - 0.5 * side : 0.0;
  return filterShadow(vec2(shadow.right.w + cell * shadow.shape.x, shadow.back.w), shadow.shape.x,
                      p.xy / away * shadow.shape.y, depth * (1.0 + 0.5 * texel), slope, PERSPECTIVE_TAPS);
}
