// Runs one of the user's full-screen passes over a tile.

#include "common.glsl"
#include "resources/point.glsl"
#include "resources/maps.glsl"

out vec4 o_color;

// Both are premultiplied. The overview is the whole picture, smaller if it is tiled, for reads past the tile's margin.
uniform sampler2D u_tile;
uniform sampler2D u_overview;
uniform mat3x2 u_pixelToUv;
uniform vec2 u_tileScale;  // these two turn the picture's UV coordinates into the tile's
uniform vec2 u_tileOffset;

void pixel(inout vec4 color, vec2 uv);

vec4 straight(vec4 color) { return vec4(color.rgb / max(color.a, 1e-6), color.a); }

vec4 image(vec2 uv) {
  vec2 inTile = clamp(uv, 0.0, 1.0) * u_tileScale + u_tileOffset;
#ifdef TILED
  if (any(greaterThan(abs(inTile - 0.5), vec2(0.50001)))) return straight(textureLod(u_overview, uv, 0.0));
#endif
  return straight(textureLod(u_tile, inTile, 0.0));
}

void main() {
  currentUv = Uv(u_pixelToUv * vec3(gl_FragCoord.xy, 1.0), u_pixelToUv[0], u_pixelToUv[1]);
  vec4 color = straight(texelFetch(u_tile, ivec2(gl_FragCoord.xy), 0));
  pixel(color, currentUv.at);
  o_color = vec4(color.rgb, 1.0) * saturate(color.a);
}
