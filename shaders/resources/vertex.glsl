// Reads vertices and instances, as render/resources/mesh_pool.h and render/raster/draw_list.h store them.

#include "records/InstanceRecord.glsl"
#include "records/PositionTexel.glsl"
#include "records/UvTexel.glsl"

uniform usamplerBuffer u_vertices;
uniform usamplerBuffer u_faces;
uniform usamplerBuffer u_instances;
uniform int u_vertexTexels;  // VERTEX_TEXELS stands for this in a shader that serves every layout

struct Corner {
  vec3 position;
  vec3 normal;
  vec3 tangent;
  float handedness;
  vec4 color;
  vec2 uv[UV_SETS];
};

vec3 fromOctahedral(uint word) {
  vec2 e = vec2(int(word << 16) >> 16, int(word) >> 16) OVER(32767.0);
  vec3 v = vec3(e, 1.0 - abs(e.x) - abs(e.y));
  v.xy += mix(vec2(min(v.z, 0.0)), -vec2(min(v.z, 0.0)), lessThan(v.xy, vec2(0.0)));
  return v * inversesqrt(dot(v, v));
}

// The compiler drops the reads whose results a shader does not use.
Corner readCorner(uint firstTexel, uint index) {
  int at = int(firstTexel + index * uint(VERTEX_TEXELS));
  PositionTexel first = readPositionTexel(u_vertices, at);
  Corner corner;
  corner.position = first.position;
  corner.normal = fromOctahedral(first.normal);
  corner.tangent = vec3(0.0);
  corner.handedness = 0.0;
  corner.color = vec4(1.0);
  for (int set = 0; set < UV_SETS; ++set) corner.uv[set] = vec2(0.0);
#if MESH_UV_SETS > 0
  UvTexel second = readUvTexel(u_vertices, at + 1);
  corner.uv[0] = second.uv;
  corner.tangent = fromOctahedral(second.tangent);
  corner.handedness = second.handedness;
  for (int set = 1; set < min(UV_SETS, MESH_UV_SETS); ++set) {
    vec4 pair = uintBitsToFloat(texelFetch(u_vertices, at + 2 + (set - 1) / 2));
    corner.uv[set] = set % 2 == 1 ? pair.xy : pair.zw;
  }
#endif
#ifdef VERTEX_COLORS
  corner.color = uintBitsToFloat(texelFetch(u_vertices, at + VERTEX_TEXELS - 1));
#endif
  return corner;
}

vec3 placed(InstanceRecord instance, vec3 position) { return instance.linear * position + instance.origin; }

vec4 tintOf(InstanceRecord instance) {
#ifdef TINTED
  return vec4(unpackHalf2x16(instance.tintRedGreen), unpackHalf2x16(instance.tintBlueAlpha));
#else
  return vec4(1.0);
#endif
}
