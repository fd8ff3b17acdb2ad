// Ambient occlusion from the depth buffer of the whole picture, or of a smaller copy when the picture is tiled.

uniform sampler2D u_depths;
uniform vec2 u_depthsSize;
uniform mat3x2 u_pixelToDepths;
uniform mat4 u_depthsToWorld;  // from texel and depth
uniform vec4 u_distanceRow;    // dotted with a position, its distance; 1 for an orthographic camera
uniform float u_occlusionRadius;
uniform float u_occlusionTexels;  // that radius at a distance of 1
uniform float u_mostOcclusionTexels;
uniform float u_screenOcclusionStrength;

float screenOcclusion(Point point, vec2 pixel) {
  const int taps = 32;
  const mat2 goldenAngle = mat2(-0.73736888, 0.67549029, -0.67549029, -0.73736888);
  vec2 centre = u_pixelToDepths * vec3(pixel, 1.0);
  float reach = min(u_occlusionTexels / dot(u_distanceRow, vec4(point.position, 1.0)), u_mostOcclusionTexels);
  float noise = pixelNoise(pixel);
  vec2 direction = vec2(cos(2.0 * PI * noise), sin(2.0 * PI * noise));
  float hidden = 0.0;
  for (int tap = 0; tap < taps; ++tap) {
    direction = goldenAngle * direction;
    vec2 place = centre + direction * reach * (float(tap) + 0.5) / float(taps);
    vec2 texel = floor(clamp(place, vec2(0.0), u_depthsSize - 1.0));
    float depth = texelFetch(u_depths, ivec2(texel), 0).r;
    vec4 other = u_depthsToWorld * vec4(texel + 0.5, max(depth, 1e-20), 1.0);
    vec3 offset = clamp((other.xyz / other.w - point.position) / u_occlusionRadius, -4.0, 4.0);
    float height = min(dot(offset, point.normal), dot(offset, point.faceNormal));
    float above = height * inversesqrt(dot(offset, offset) + 1e-4);
    // The lowest 7.5 degrees do not count, so facets do not shade each other. The weight ends at 1.5 radii.
    hidden += depth > 0.0 ? saturate(above * 1.15 - 0.15) * saturate(1.0 - 0.45 * dot(offset, offset)) : 0.0;
  }
  // A wall beside a floor hides half of its sky, and gives a mean of about a quarter: exp(-2.6 / 4) is 0.52.
  return exp(-2.6 * u_screenOcclusionStrength * hidden / float(taps));
}
