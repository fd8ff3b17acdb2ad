// Deferred shading: the radiance of each fragment of a list. render/film/compositor.h joins them into pixels.

#include "common.glsl"
#include "shade/fragment_list.glsl"
#include "shade/locate.glsl"
#include "resources/material.glsl"
#include "shade/brdf.glsl"
#include "shade/ambient.glsl"
#include "shade/lights.glsl"
#include "shade/fog.glsl"
#ifdef REFRACTS
#include "shade/transmission.glsl"
#endif

layout(location = 0) out vec4 o_color;  // radiance and alpha
#ifdef EXTRAS
layout(location = 1) out vec4 o_extra;  // the share of each colour that glass lets through, and the share of fog
#endif

uniform vec2 u_tileCorner;
uniform float u_fogStart;
uniform float u_fogInverseDepth;
uniform float u_fogDensity;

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
  discardIdly();
  Fragment fragment = currentFragment();
  vec2 centre = pixelOf(fragment);
  Hit hit = intersect(fragment);
  Point point = describe(hit, hit.barycentrics);
  Surface s = evaluate(point);
  vec3 through;
#ifdef GOURAUD
  vec3 color = vec3(0.0);
  for (int corner = 0; corner < 3; ++corner) {
    vec3 barycentrics = vec3(equal(ivec3(corner), ivec3(0, 1, 2)));
    Point vertex = describe(hit, barycentrics);
    Surface there = s;
    vertex.normalSpread = 0.0;
    there.normal = there.clearcoatNormal = vertex.normal;
    there.view = u_rayDirections[0] == vec3(0.0) ? point.view : -unit(vertex.position);
    color += radiance(vertex, there, centre, through) * max(dot(hit.barycentrics, barycentrics), 0.0);
  }
#else
  vec3 color = radiance(point, s, centre, through);
#endif
#ifdef MIRROR
  vec3 mirrored = environmentRadiance(reflect(-s.view, s.normal), filteredRoughness(0.0, point.normalSpread));
  color = mix(color, s.color * mirrored, u_reflectivity);
#endif
  // One fragment that is not a number would spread through every blur.
  o_color = vec4(mix(vec3(0.0), clamp(color, -1e12, 1e12), lessThan(abs(color), vec3(1e30))), s.alpha);
#ifdef EXTRAS
  float away = length(point.position - u_rayOrigins * vec3(centre, 1.0));
  o_extra = vec4(through, fogShare(away, u_fogStart, u_fogInverseDepth, u_fogDensity));
#endif
}
