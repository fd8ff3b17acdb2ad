// Deferred shading: the radiance of each listed fragment. render/resolve.h joins them into pixels.

#include "common.glsl"
#include "fragment_list.glsl"
#include "locate.glsl"
#include "material.glsl"
#include "brdf.glsl"
#include "ambient.glsl"
#include "lights.glsl"
#ifdef REFRACTS
#include "glass.glsl"
#endif

layout(location = 0) out vec4 o_color;  // radiance and alpha
#ifdef EXTRAS
layout(location = 1) out vec4 o_extra;  // the share of each colour that glass lets through, and the share of fog
#endif

uniform vec2 u_tileCorner;
uniform vec3 u_fog;  // where linear fog starts, 1 / its depth, and the density of exponential fog

vec3 radiance(Point point, Surface s, vec2 pixel, out vec3 through) {
  through = vec3(0.0);
#ifdef UNLIT
  return s.color;
#else
  Brdf brdf = makeBrdf(s, point.normalSpread);
  vec3 sum = directLight(brdf, point, pixel) + s.emissive * brdf.underCoat;
#ifdef TRANSMISSION
  through = layered(brdf, brdf.transmitted, vec3(0.0), vec3(0.0));
#endif
#ifdef REFRACTS
  vec3 open;
  through *= absorption(s.thickness);
  sum += through * refractedLight(point, s, brdf.base.normal, open);
  through *= open;
#endif
  return sum + ambientLight(brdf, s, point, pixel + u_tileCorner);
#endif
}

void main() {
#ifdef BRIEF
  // Never true. Of a shader that cannot discard, llvmpipe compiles a second copy, which runs a tenth faster.
  if (u_lastFragment < 0) discard;
#endif
  Listed listed = readListed();
  Hit hit = intersect(listed);
  Point point = describe(hit, hit.weights);
  Surface s = evaluate(point);
  vec3 through;
#ifdef GOURAUD
  vec3 color = vec3(0.0);
  for (int corner = 0; corner < 3; ++corner) {
    Point vertex = describe(hit, vec3(equal(ivec3(corner), ivec3(0, 1, 2))));
    Surface there = s;
    vertex.normalSpread = 0.0;
    there.normal = there.clearcoatNormal = vertex.normal;
    there.view = u_rayDirections[0] == vec3(0.0) ? point.view : -unit(vertex.position);
    color += radiance(vertex, there, listed.pixel, through) * max(dot(hit.weights, vec3(equal(ivec3(corner), ivec3(0, 1, 2)))), 0.0);
  }
#else
  vec3 color = radiance(point, s, listed.pixel, through);
#endif
#ifdef MIRROR
  color = mix(color, s.color * environmentRadiance(reflect(-s.view, s.normal), filteredRoughness(0.0, point.normalSpread)), u_reflectivity);
#endif
  // One fragment that is not a number would spread through every blur.
  o_color = vec4(mix(vec3(0.0), clamp(color, -1e12, 1e12), lessThan(abs(color), vec3(1e30))), s.alpha);
#ifdef EXTRAS
  float away = length(point.position - u_rayOrigins * vec3(listed.pixel, 1.0));
  o_extra = vec4(through, 1.0 - saturate(1.0 - (away - u_fog.x) * u_fog.y) * exp(-away * u_fog.z));
#endif
}
