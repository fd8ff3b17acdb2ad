#include "common.glsl"
#include "vertex.glsl"
#define VARYING out
#include "raster.glsl"

uniform mat4 u_toClip;
uniform int u_firstDraw;
uniform int u_base;
uniform int u_meshFace;   // where the mesh starts in the table of faces
uniform int u_firstFace;  // where this call starts in the mesh

vec3 place(Placed placed, Corner corner) { return placed.linear * corner.position + placed.origin; }

void passOn(Placed placed, Corner corner) {
#if defined(ALPHA_TEST) || defined(CLIP_PLANES)
  v_position = place(placed, corner);
#endif
#ifdef ALPHA_TEST
  v_local = corner.position;
  v_normal = placed.linear * corner.normal;
  v_color = corner.color * placed.tint;
  v_uv = corner.uv;
#endif
}

#ifndef STROKES
void main() {
  Placed placed = readPlaced(u_instances, u_firstDraw + gl_InstanceID);
  Corner corner = readCorner(uint(u_base), uint(gl_VertexID));
  passOn(placed, corner);
  v_id = placed.firstId + uint(u_firstFace);
  gl_Position = u_toClip * vec4(place(placed, corner), 1.0);
}
#else
// Lines and points are rectangles of two triangles, which the next stage rounds. STROKES of them belong to each face.
uniform vec2 u_halfWidth;  // in clip space
uniform vec2 u_depthLift;  // a factor and a term that bring a line in front of the surface that it lies on

vec4 pulledToNearPlane(vec4 end, vec4 other) {
  return end.z > end.w && other.z < other.w ? mix(end, other, (end.z - end.w) / (end.z - end.w + other.w - other.z)) : end;
}

void main() {
  int stroke = gl_VertexID / 6;
  int face = u_firstFace + stroke / STROKES;
  bool atEnd = (0x32 >> gl_VertexID % 6 & 1) == 1;
  float side = (0x2c >> gl_VertexID % 6 & 1) == 1 ? 1.0 : -1.0;
  uvec3 indices = texelFetch(u_faces, u_meshFace + face).xyz;
  uvec2 ends = stroke % STROKES == 0 ? indices.xy : (stroke % STROKES == 1 ? indices.yz : indices.zx);
  Placed placed = readPlaced(u_instances, u_firstDraw + gl_InstanceID);
  passOn(placed, readCorner(uint(u_base), atEnd ? ends.y : ends.x));
  v_id = placed.firstId + uint(face);

  vec4 from = u_toClip * vec4(place(placed, readCorner(uint(u_base), ends.x)), 1.0);
  vec4 to = u_toClip * vec4(place(placed, readCorner(uint(u_base), ends.y)), 1.0);
  bool behind = from.z >= from.w && to.z >= to.w;
  vec4 start = pulledToNearPlane(from, to);
  vec4 end = pulledToNearPlane(to, from);
  vec2 span = (end.xy / end.w - start.xy / start.w) / u_halfWidth;
  float size = length(span);
  vec2 along = size > 1e-3 ? span / size : vec2(1.0, 0.0);
  vec3 point = atEnd ? end.xyz / end.w : start.xyz / start.w;
  v_stroke = vec3(atEnd ? size + 1.0 : -1.0, side, size);
  vec2 offset = (along * (atEnd ? 1.0 : -1.0) + vec2(-along.y, along.x) * side) * u_halfWidth;
  gl_Position = behind ? vec4(2.0, 2.0, 2.0, 1.0) : vec4(point.xy + offset, min(point.z * u_depthLift.x + u_depthLift.y, 1.0), 1.0);
}
#endif
