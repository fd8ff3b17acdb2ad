// Punctual lights, as render/shade/lights.h lists them. The first few directional ones are uniforms; the others are in
// a buffer, with a list for each square of the picture.

#include "records/ShadowedLight.glsl"
#if SHADOWED_SUNS != 0 || defined(LISTED_SHADOWS)
#include "shade/shadows.glsl"
#endif

// Each holds a LightRecord or a ShadowRecord.
uniform mat4 u_sun0;
uniform mat4 u_sun1;
uniform mat4 u_sun2;
uniform mat4 u_sunShadow0;
uniform mat4 u_sunShadow1;
uniform mat4 u_sunShadow2;

vec3 litSideNormal(Point point, vec3 towards) {
  return dot(point.normal, towards) < 0.0 ? -point.normal : point.normal;
}

vec3 sunlight(Brdf brdf, mat4 sun) {
  LightRecord light = matrixToLightRecord(sun);
  return light.color * reflected(brdf, light.backward, light.radius);
}

#if SHADOWED_SUNS != 0
float sunShadow(Point point, mat4 sun, mat4 shadow) {
  LightRecord light = matrixToLightRecord(sun);
  return parallelShadow(matrixToShadowRecord(shadow), light.shadowCascades, point.position + point.rounding,
                        litSideNormal(point, light.backward));
}
#endif

#ifdef LISTED_LIGHTS
uniform usamplerBuffer u_lights;
uniform usamplerBuffer u_lightLists;  // where each square's list starts, and then the lists
uniform float u_squaresAPixel;
uniform int u_squaresARow;

vec3 listedLight(int index, Brdf brdf, Point point) {
  ShadowedLight listed = readShadowedLight(u_lights, index);
  LightRecord light = listed.light;
  bool parallel = light.isDirectional > 0.5;
  vec3 offset = parallel ? light.backward : light.position - point.position;
  float inverse = inversesqrt(max(dot(offset, offset), 1e-30));
  vec3 towards = offset * inverse;
  float window = saturate(1.0 - squared(squared(light.inverseRange / inverse)));
  float cone = squared(saturate(dot(towards, light.backward) * light.coneScale + light.coneOffset));
  float strength = window * inverse * inverse * cone;
#ifdef LISTED_SHADOWS
  vec3 receiver = point.position + point.rounding;
  vec3 normal = litSideNormal(point, towards);
  float lit = perspectiveShadow(listed.shadow, light.shadowKind == float(SHADOW_KIND_CUBE), receiver, normal);
#ifdef LISTED_SUNS
  lit = parallel ? parallelShadow(listed.shadow, light.shadowCascades, receiver, normal) : lit;
#endif
  strength *= light.shadowKind == float(SHADOW_KIND_NONE) ? 1.0 : lit;
#endif
  return light.color * strength * reflected(brdf, towards, light.radius * inverse);
}
#endif

vec3 directLight(Brdf brdf, Point point, vec2 pixel) {
  vec3 sum = vec3(0.0);
#if (SHADOWED_SUNS & 1) != 0
  sum += sunlight(brdf, u_sun0) * sunShadow(point, u_sun0, u_sunShadow0);
#elif SUNS > 0
  sum += sunlight(brdf, u_sun0);
#endif
#if (SHADOWED_SUNS & 2) != 0
  sum += sunlight(brdf, u_sun1) * sunShadow(point, u_sun1, u_sunShadow1);
#elif SUNS > 1
  sum += sunlight(brdf, u_sun1);
#endif
#if (SHADOWED_SUNS & 4) != 0
  sum += sunlight(brdf, u_sun2) * sunShadow(point, u_sun2, u_sunShadow2);
#elif SUNS > 2
  sum += sunlight(brdf, u_sun2);
#endif
#ifdef LISTED_LIGHTS
  ivec2 square = ivec2(pixel * u_squaresAPixel);
  int list = square.y * u_squaresARow + square.x;
  int entry = int(texelFetch(u_lightLists, list).x);
  int end = int(texelFetch(u_lightLists, list + 1).x);
  // No list is empty. llvmpipe would run a loop that tests first once more, with all lanes off.
  do {
    sum += listedLight(int(texelFetch(u_lightLists, entry).x), brdf, point);
  } while (++entry < end);
#endif
  return sum;
}
