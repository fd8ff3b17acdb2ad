// Punctual lights, as render/lights.cpp lists them. The first few directional ones are uniforms; the others are in a
// table, with a list for each square of the picture.

#if SHADOWED_SUNS != 0 || defined(LISTED_SHADOWS)
#include "shadows.glsl"
#endif

struct Light {
  vec4 position;   // w: 1 / range
  vec4 color;      // w: radius, or angular radius
  vec4 direction;  // towards the light's back; w: 1 if it is directional
  vec4 cone;       // scale and offset of the cosine; z: the shadow's cascades
};

// The normal on the side that the light is on, and the point on the curved surface.
#define SHADOW_RECEIVER(towards) \
  point.position + point.rounding, (dot(point.normal, towards) < 0.0 ? -point.normal : point.normal)

// The columns are the members of Light and of Shadow.
uniform mat4 u_sun0;
uniform mat4 u_sun1;
uniform mat4 u_sun2;
uniform mat4 u_sunShadow0;
uniform mat4 u_sunShadow1;
uniform mat4 u_sunShadow2;

#define SUN_SHADOW(sun, fit) parallelShadow(Shadow(fit[0], fit[1], fit[2], fit[3]), sun[3].z, SHADOW_RECEIVER(sun[2].xyz))
#define SUNLIGHT(sun) (sun[1].rgb * reflected(brdf, sun[2].xyz, sun[1].w))

#ifdef LISTED_LIGHTS
uniform samplerBuffer u_lights;
uniform usamplerBuffer u_lightLists;  // where each square's list starts, and then the lists
uniform vec2 u_lightSquares;          // 1 / their side in pixels, and how many make a row

vec3 listedLight(int index, Brdf brdf, Point point) {
  int at = 8 * index;
  Light light = Light(texelFetch(u_lights, at), texelFetch(u_lights, at + 1), texelFetch(u_lights, at + 2), texelFetch(u_lights, at + 3));
  bool parallel = light.direction.w > 0.5;
  vec3 offset = parallel ? light.direction.xyz : light.position.xyz - point.position;
  float inverse = inversesqrt(max(dot(offset, offset), 1e-30));
  vec3 towards = offset * inverse;
  float window = saturate(1.0 - squared(squared(light.position.w / inverse)));
  float strength = window * inverse * inverse * squared(saturate(dot(towards, light.direction.xyz) * light.cone.x + light.cone.y));
#ifdef LISTED_SHADOWS
  Shadow shadow = Shadow(texelFetch(u_lights, at + 4), texelFetch(u_lights, at + 5), texelFetch(u_lights, at + 6), texelFetch(u_lights, at + 7));
  float lit = perspectiveShadow(shadow, SHADOW_RECEIVER(towards));
#ifdef LISTED_SUNS
  lit = parallel ? parallelShadow(shadow, light.cone.z, SHADOW_RECEIVER(towards)) : lit;
#endif
  strength *= shadow.origin.w > 0.5 ? lit : 1.0;
#endif
  return light.color.rgb * strength * reflected(brdf, towards, light.color.w * inverse);
}
#endif

vec3 directLight(Brdf brdf, Point point, vec2 pixel) {
  vec3 sum = vec3(0.0);
#if (SHADOWED_SUNS & 1) != 0
  sum += SUNLIGHT(u_sun0) * SUN_SHADOW(u_sun0, u_sunShadow0);
#elif SUNS > 0
  sum += SUNLIGHT(u_sun0);
#endif
#if (SHADOWED_SUNS & 2) != 0
  sum += SUNLIGHT(u_sun1) * SUN_SHADOW(u_sun1, u_sunShadow1);
#elif SUNS > 1
  sum += SUNLIGHT(u_sun1);
#endif
#if (SHADOWED_SUNS & 4) != 0
  sum += SUNLIGHT(u_sun2) * SUN_SHADOW(u_sun2, u_sunShadow2);
#elif SUNS > 2
  sum += SUNLIGHT(u_sun2);
#endif
#ifdef LISTED_LIGHTS
  ivec2 square = ivec2(pixel * u_lightSquares.x);
  int list = square.y * int(u_lightSquares.y) + square.x;
  int entry = int(texelFetch(u_lightLists, list).x);
  int end = int(texelFetch(u_lightLists, list + 1).x);
  // No list is empty. llvmpipe would run a loop that tests first once more, with all lanes off.
  do {
    sum += listedLight(int(texelFetch(u_lightLists, entry).x), brdf, point);
  } while (++entry < end);
#endif
  return sum;
}
