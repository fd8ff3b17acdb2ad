// A background that is not one colour, for the fragments where it shows.

#include "common.glsl"
#include "shade/fragment_list.glsl"
#include "resources/point.glsl"
#include "resources/maps.glsl"
#include "shade/environment.glsl"

layout(location = 0) out vec4 o_color;
#ifdef EXTRAS
layout(location = 1) out vec4 o_extra;
#endif

uniform mat3 u_rayDirections;
uniform mat3x2 u_pixelToUv;
uniform vec3 u_top;  // in sRGB, where a gradient looks even
uniform vec3 u_bottom;
uniform vec2 u_cover;  // the part of the image that the picture shows
uniform float u_blur;

#ifdef CUSTOM_PIXEL
void pixel(inout vec4 color, vec2 uv);
vec4 image(vec2 uv) { return vec4(0.0); }
#endif

void main() {
  vec2 at = pixelOf(currentFragment());
  currentUv = Uv(u_pixelToUv * vec3(at, 1.0), u_pixelToUv[0], u_pixelToUv[1]);
  o_color = vec4(0.0, 0.0, 0.0, 1.0);
#if defined(CUSTOM_PIXEL)
  pixel(o_color, currentUv.at);
#elif defined(HAS_backgroundMap)
  o_color = backgroundMap(Uv((currentUv.at - 0.5) * u_cover + 0.5, currentUv.dx * u_cover, currentUv.dy * u_cover));
#elif defined(GRADIENT)
  vec3 encoded = mix(u_top, u_bottom, currentUv.at.y);
  o_color.rgb = mix(pow((encoded + 0.055) / 1.055, vec3(2.4)), encoded / 12.92, lessThan(encoded, vec3(0.04045)));
#else
  o_color.rgb = environmentRadiance(unit(u_rayDirections * vec3(at, 1.0)), u_blur);
#endif
  o_color.a = saturate(o_color.a);
#ifdef EXTRAS
  o_extra = vec4(0.0);
#endif
}
