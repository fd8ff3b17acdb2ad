// How much of the sky the geometry hides from each point of the ground. Above each texel the geometry is taken to fill
// the space from its lowest surface to its highest.

#include "common.glsl"

out vec4 o_color;

uniform sampler2D u_heights;  // depth seen from below, and to its right from above
uniform vec2 u_patchSize;     // in units of the depth range, as is the next
uniform float u_reach;        // what is further away than this casts no shadow

// A bit for each of 30 elevations that send equal light to the ground, set if it is under the point.
uint under(float height, float away) {
  return uint(int(exp2(floor(30.0 * height * height / (height * height + away * away) + 0.5)))) - 1u;
}

void main() {
  const int directions = 16;
  const int steps = 10;
  float hidden = 0.0;
  float jitter = pixelNoise(gl_FragCoord.xy);
  for (int i = 0; i < directions; ++i) {
    float angle = 2.0 * PI * (float(i) + jitter) / float(directions);
    vec2 direction = vec2(cos(angle), sin(angle)) * u_reach;
    uint mask = 0u;
    for (int j = 0; j < steps; ++j) {
      float near = squared((float(j) + fract(jitter + float(i) * 0.618)) / float(steps)) + 1e-4;
      ivec2 texel = ivec2(clamp(gl_FragCoord.xy + direction * near / u_patchSize * float(SIDE), 0.0, float(SIDE - 1)));
      float bottom = 1.0 - texelFetch(u_heights, texel, 0).r;
      float top = texelFetch(u_heights, texel + ivec2(SIDE, 0), 0).r;
      float away = near * length(direction);
      // A step stands for the ring around it, which is about this much nearer and further.
      float depth = 1.0 + 1.0 / (float(j) + 1.0);
      uint covered = top > 0.0 ? under(top, away / depth) & ~under(bottom, away * depth) : 0u;
      hidden += float(bitCount(covered & ~mask)) * squared(1.0 - near * near);
      mask |= covered;
    }
  }
  o_color = vec4(hidden / float(30 * directions));
}
