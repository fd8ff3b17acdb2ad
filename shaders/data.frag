// The data passes: one value for each listed fragment, in the outputs that render/data_pass.cpp numbers.

#include "common.glsl"
#include "fragment_list.glsl"
#include "locate.glsl"
#include "material.glsl"

out vec4 o_data[OUTPUTS];

uniform mat3 u_toCamera;  // x right, y up, z back
uniform mat4 u_toNextPixel;

void main() {
  Listed listed = readListed();
  Hit hit = intersect(listed);
  Point point = describe(hit, hit.weights);
  Surface s = evaluate(point);
  // Taken from the plane and put back on the pixel's ray, which is more exact than the weights are.
  vec3 origin = u_rayOrigins * vec3(listed.pixel, 1.0);
  vec3 corner = hit.placed.linear * readCorner(hit.base, hit.indices.x).position + hit.placed.origin;
  float facing = dot(hit.direction, hit.normal);
  float depth = -(u_toCamera * point.position).z;
#ifndef THIN
  if (abs(facing) > 1e-4 && all(greaterThan(hit.weights, vec3(-0.1)))) depth = dot(corner - origin, hit.normal) / facing;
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
  vec4 next = u_toNextPixel * vec4(position + (twinPosition(hit) - point.position), 1.0);
  o_data[FLOW] = vec4(next.xy / awayFromZero(next.w, 1e-20) - listed.pixel, 0.0, 0.0);
#endif
}
