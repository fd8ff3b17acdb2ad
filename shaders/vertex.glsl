// Reads vertices and instances from the tables of render/mesh_pool.cpp and render/draw_list.cpp.

uniform usamplerBuffer u_vertices;
uniform usamplerBuffer u_faces;
uniform usamplerBuffer u_instances;
uniform int u_vertexTexels;  // VERTEX_TEXELS stands for this in a shader that serves every layout

struct Corner {
  vec3 position;
  vec3 normal;
  vec4 tangent;
  vec4 color;
  vec2 uv[UV_SETS];
};

struct Placed {
  mat3 linear;
  vec3 origin;  // relative to the eye
  uint firstId;
  float scale;  // the mean; negative for a mirror
  vec4 tint;
};

vec3 fromOctahedral(uint word) {
  vec2 e = vec2(int(word << 16) >> 16, int(word) >> 16) OVER(32767.0);
  vec3 v = vec3(e, 1.0 - abs(e.x) - abs(e.y));
  v.xy += mix(vec2(min(v.z, 0.0)), -vec2(min(v.z, 0.0)), lessThan(v.xy, vec2(0.0)));
  return v * inversesqrt(dot(v, v));
}

// The compiler drops the reads whose results a shader does not use.
Corner readCorner(uint base, uint index) {
  int at = int(base + index * uint(VERTEX_TEXELS));
  uvec4 first = texelFetch(u_vertices, at);
  Corner corner;
  corner.position = uintBitsToFloat(first.xyz);
  corner.normal = fromOctahedral(first.w);
  corner.tangent = vec4(0.0);
  corner.color = vec4(1.0);
  for (int set = 0; set < UV_SETS; ++set) corner.uv[set] = vec2(0.0);
#if MESH_UV_SETS > 0
  uvec4 second = texelFetch(u_vertices, at + 1);
  corner.uv[0] = uintBitsToFloat(second.xy);
  corner.tangent = vec4(fromOctahedral(second.z), uintBitsToFloat(second.w));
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

Placed unpackPlaced(vec4 x, vec4 y, vec4 z, uvec4 rest) {
  Placed placed = Placed(mat3(x.xyz, y.xyz, z.xyz), vec3(x.w, y.w, z.w), rest.x, uintBitsToFloat(rest.w), vec4(1.0));
#ifdef TINTED
  placed.tint = vec4(unpackHalf2x16(rest.y), unpackHalf2x16(rest.z));
#endif
  return placed;
}

Placed readPlaced(usamplerBuffer table, int index) {
  return unpackPlaced(uintBitsToFloat(texelFetch(table, 4 * index)), uintBitsToFloat(texelFetch(table, 4 * index + 1)),
                      uintBitsToFloat(texelFetch(table, 4 * index + 2)), texelFetch(table, 4 * index + 3));
}
