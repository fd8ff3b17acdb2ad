// The data passes: one value for each fragment of a list, in the outputs that render/film/data_pass.cpp numbers.

#include "common.glsl"
#include "shade/fragment_list.glsl"
#include "shade/locate.glsl"
#include "resources/material.glsl"

out vec4 o_data[OUTPUTS];

uniform mat3 u_toCamera;  // x right, y up, z back
uniform mat4 u_toNextPixel;
uniform usamplerBuffer u_nextInstances;  // the same instances in the next frame

vec3 nextPosition(Hit hit) {
  hit.instance = readInstanceRecord(u_nextInstances, int(hit.draw));
  Corner a = cornerOf(hit, 0);
  Corner b = cornerOf(hit, 1);
  Corner c = cornerOf(hit, 2);
  return placed(hit.instance, MIX_CORNERS(hit.barycentrics, position));
}

void main() {
  Fragment fragment = currentFragment();
  vec2 centre = pixelOf(fragment);
  Hit hit = intersect(fragment);
  Point point = describe(hit, hit.barycentrics);
  Surface s = evaluate(point);
  // Taken from the plane and put back on the pixel's ray, which is more exact than the barycentrics are.
  vec3 origin = u_rayOrigins * vec3(centre, 1.0);
  vec3 corner = placed(hit.instance, cornerOf(hit, 0).position);
  float facing = dot(hit.direction, hit.normal);
  float depth = -(u_toCamera * point.position).z;
#ifndef THIN
  bool isWellPosed = abs(facing) > 1e-4 && all(greaterThan(hit.barycentrics, vec3(-0.1)));
  if (isWellPosed) depth = dot(corner - origin, hit.normal) / facing;
#endif
  vec3 position = origin + hit.direction * depth;
#ifdef POSITION
  o_data[POSITION] = vec4(position, depth);
#endif
#ifdef NORMAL
  o_data[NORMAL] = vec4(s.normal, 0.0);
#endif
#ifdef ALBEDO
  o_data[ALBEDO] = vec4(s.color, 0.0);
#endif
#ifdef UV
  o_data[UV] = vec4(point.uv[0].at, 0.0, 0.0);
#endif
#ifdef FLOW
  vec4 next = u_toNextPixel * vec4(position + (nextPosition(hit) - point.position), 1.0);
  o_data[FLOW] = vec4(next.xy / awayFromZero(next.w, 1e-20) - centre, 0.0, 0.0);
#endif
}
