// Texture reads. DECLARE_MAPS becomes a function for each map; see render/resources/custom_glsl.h.

// Squared lengths of a pixel's longer and shorter side, in texels.
vec2 footprint(Uv uv, vec2 size) {
  vec2 x = uv.dx * size;
  vec2 y = uv.dy * size;
  float longer = max(dot(x, x), dot(y, y));
  return vec2(longer, squared(x.x * y.y - x.y * y.x) / max(longer, 1e-20));
}

// Reading a level bilinearly averages over a variance of a quarter of its texel squared, and a pixel's side has a
// twelfth of its own. So the right texel, squared, is a third of the side squared. One level must serve both sides:
// the shorter gets a little more than that, and the longer less, which trades some aliasing for much less blur.
vec4 readMap(sampler2D map, vec2 size, Uv uv) {
  vec2 sides = footprint(uv, size);
  float level = 0.5 * log2(max(max(sides.x * 0.2, sides.y * 0.4), 1e-8));
  // Levels are mixed only over the middle of each step, as GPUs do. Elsewhere llvmpipe then reads just one.
  return textureLod(map, uv.at, floor(level) + saturate(fract(level) * 4.0 - 1.5));
}

// Each of four taps covers a quarter of the longer side, which makes that third 1/48. The taps add no blur across, so
// a texel is kept above five sixths of the shorter side, where no texel falls between two pixels' reads.
vec4 readMapAnisotropic(sampler2D map, vec2 size, Uv uv) {
  vec2 sides = footprint(uv, size);
  float level = 0.5 * log2(max(max(sides.x / 48.0, sides.y * 0.7), 1e-8));
  vec2 longer = length(uv.dx * size) > length(uv.dy * size) ? uv.dx : uv.dy;
  vec2 along = longer * saturate(1.0 - sides.y / max(sides.x, 1e-20));
  vec4 sum = vec4(0.0);
  for (int tap = 0; tap < 4; ++tap) sum += textureLod(map, uv.at + along * (float(tap) - 1.5) / 4.0, level);
  return sum / 4.0;
}

Uv transformedUv(Uv uv, mat3x2 transform) {
  return Uv(transform * vec3(uv.at, 1.0), mat2(transform) * uv.dx, mat2(transform) * uv.dy);
}

// The footprint that a user's texture functions assume.
Uv currentUv;

DECLARE_MAPS
