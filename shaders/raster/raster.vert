#include "common.glsl"
#include "resources/vertex.glsl"
#define VARYING out
#include "raster/varyings.glsl"

uniform mat4 u_toClip;
uniform int u_firstDraw;
uniform int u_firstTexel;
uniform int u_meshFace;   // where the mesh starts in the table of faces
uniform int u_firstFace;  // where this call starts in the mesh

void passOn(InstanceRecord instance, Corner corner) {
#if defined(ALPHA_TEST) || defined(CLIP_PLANES)
  v_position = placed(instance, corner.position);
#endif
#ifdef ALPHA_TEST
  v_local = corner.position;
  v_normal = instance.linear * corner.normal;
  v_color = corner.color * tintOf(instance);
  v_uv = corner.uv;
#endif
}

#ifndef STROKES
void main() {
  InstanceRecord instance = readInstanceRecord(u_instances, u_firstDraw + gl_InstanceID);
  Corner corner = readCorner(uint(u_firstTexel), uint(gl_VertexID));
  passOn(instance, corner);
  v_id = instance.firstId + uint(u_firstFace);
  gl_Position = u_toClip * vec4(placed(instance, corner.position), 1.0);
}
#else
// Lines and points are rectangles of two triangles, which the next stage rounds. STROKES of them belong to each face.
uniform vec2 u_halfWidth;  // in clip space
uniform float u_depthFactor;  // these two bring a line in front of the surface that it lies on
uniform float u_depthOffset;

vec4 pulledToNearPlane(vec4 end, vec4 other) {
  bool crosses = end.z > end.w && other.z < other.w;
  return crosses ? mix(end, other, (end.z - end.w) / (end.z - end.w + other.w - other.z)) : end;
}

void main() {
  int stroke = gl_VertexID / 6;
  int face = u_firstFace + stroke / STROKES;
  // A bit for each of the six vertices.
  bool atEnd = (0x32 >> gl_VertexID % 6 & 1) == 1;
  float side = (0x2c >> gl_VertexID % 6 & 1) == 1 ? 1.0 : -1.0;
  uvec3 indices = texelFetch(u_faces, u_meshFace + face).xyz;
  uvec2 ends = stroke % STROKES == 0 ? indices.xy : (stroke % STROKES == 1 ? indices.yz : indices.zx);
  InstanceRecord instance = readInstanceRecord(u_instances, u_firstDraw + gl_InstanceID);
  passOn(instance, readCorner(uint(u_firstTexel), atEnd ? ends.y : ends.x));
  v_id = instance.firstId + uint(face);

  vec4 from = u_toClip * vec4(placed(instance, readCorner(uint(u_firstTexel), ends.x).position), 1.0);
  vec4 to = u_toClip * vec4(placed(instance, readCorner(uint(u_firstTexel), ends.y).position), 1.0);
  bool behind = from.z >= from.w && to.z >= to.w;
  vec4 start = pulledToNearPlane(from, to);
  vec4 end = pulledToNearPlane(to, from);
  vec2 span = (end.xy / end.w - start.xy / start.w) / u_halfWidth;
  float size = length(span);
  vec2 along = size > 1e-3 ? span / size : vec2(1.0, 0.0);
  vec3 point = atEnd ? end.xyz / end.w : start.xyz / start.w;
  v_stroke = vec3(atEnd ? size + 1.0 : -1.0, side, size);
  vec2 offset = (along * (atEnd ? 1.0 : -1.0) + vec2(-along.y, along.x) * side) * u_halfWidth;
  float depth = min(point.z * u_depthFactor + u_depthOffset, 1.0);
  gl_Position = behind ? vec4(2.0, 2.0, 2.0, 1.0) : vec4(point.xy + offset, depth, 1.0);
}
#endif
