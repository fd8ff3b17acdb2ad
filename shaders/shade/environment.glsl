// Reads the atlas of image/prefilter.h.

uniform vec3 u_ambient;
#ifdef PANORAMA
uniform sampler2D u_panorama;
uniform vec3 u_panoramaTint;
uniform float u_panoramaTurn;  // in turns
uniform vec2 u_sharpPanoramaSize;
uniform vec2 u_panoramaTexel;  // one over the size of the atlas

// From 0 to 1, for the angle between the +x axis and (x, y) with y >= 0. The polynomial is Abramowitz and Stegun's
// 4.4.47, divided by pi. It is good to 1e-5, and much cheaper than atan().
float halfTurns(float y, float x) {
  float ratio = min(y, abs(x)) / max(max(y, abs(x)), 1e-20);
  float s = ratio * ratio;
  float angle = ratio * (0.318267 + s * (-0.105138 + s * (0.057341 + s * (-0.027099 + s * 0.006632))));
  angle = y > abs(x) ? 0.5 - angle : angle;
  return x < 0.0 ? 1.0 - angle : angle;
}

vec2 panoramaUv(vec3 direction) {
  float around = halfTurns(abs(direction.z), direction.x) * (direction.z < 0.0 ? -0.5 : 0.5);
  return vec2(fract(0.5 + around + u_panoramaTurn), halfTurns(length(direction.xz), direction.y));
}

vec3 readPanorama(vec2 uv, float level) {
  vec2 size = level < 0.5 ? u_sharpPanoramaSize : PANORAMA_BLUR_SIZE;
  float top = level < 0.5 ? 0.0 : u_sharpPanoramaSize.y + (level - 1.0) * size.y;
  vec2 texel = vec2(uv.x * size.x + 1.0, top + clamp(uv.y * size.y, 0.5, size.y - 0.5));
  return textureLod(u_panorama, texel * u_panoramaTexel, 0.0).rgb;
}
#endif

// The mean radiance in a GGX lobe.
vec3 environmentRadiance(vec3 direction, float roughness) {
#ifdef PANORAMA
  float place = roughness * PANORAMA_LEVELS;
  float level = min(floor(place), PANORAMA_LEVELS - 1.0);
  float share = (place * place - level * level) / (2.0 * level + 1.0);  // a lobe's width goes with roughness squared
  vec2 uv = panoramaUv(direction);
  return u_ambient + u_panoramaTint * mix(readPanorama(uv, level), readPanorama(uv, level + 1.0), share);
#else
  return u_ambient;
#endif
}

// Irradiance over pi.
vec3 environmentDiffuse(vec3 normal) {
#ifdef PANORAMA
  return u_ambient + u_panoramaTint * readPanorama(panoramaUv(normal), PANORAMA_LEVELS);
#else
  return u_ambient;
#endif
}
