// Moves a mesh's vertices by its displacement map and the user's `vertex` function: one fragment for each vertex.

#include "common.glsl"
#include "resources/vertex.glsl"
#include "resources/point.glsl"
#include "resources/surface.glsl"
#include "resources/maps.glsl"

layout(location = 0) out vec4 o_position;
layout(location = 1) out vec4 o_normal;  // w: 1 if the user's function set it

uniform int u_firstTexel;
uniform int u_first;
uniform int u_last;
uniform vec3 u_meshCentre;
uniform float u_displacementScale;

#ifdef CUSTOM_VERTEX
void vertex(inout Vertex v);
#endif

void main() {
  int index = min(u_first + int(gl_FragCoord.y) * ROW + int(gl_FragCoord.x), u_last);
  Corner corner = readCorner(uint(u_firstTexel), uint(index));
  Vertex v = Vertex(corner.position + u_meshCentre, corner.normal, corner.uv[0]);
  currentUv = Uv(v.uv, vec2(0.0), vec2(0.0));
#ifdef HAS_displacementMap
  float height = displacementMap(Uv(corner.uv[HAS_displacementMap], vec2(0.0), vec2(0.0))).r;
  v.position += v.normal * u_displacementScale * height;
#endif
#ifdef CUSTOM_VERTEX
  vertex(v);
#endif
  o_position = vec4(v.position, 0.0);
  o_normal = vec4(v.normal, v.normal == corner.normal ? 0.0 : 1.0);
}
