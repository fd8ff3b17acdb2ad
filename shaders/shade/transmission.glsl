// What shows through rough or thick glass, from an image of all that lies behind it.

uniform sampler2D u_transmitted;    // radiance, and in alpha how much of the background that hides
uniform mat4 u_toTransmitted;    // from a position to homogeneous texture coordinates
uniform float u_transmissionScale;  // texels for an angle of one radian

vec4 readBehind(Point point, Surface s, vec3 normal, float ior) {
  vec3 leaves = point.position + unit(refract(-point.view, normal, 1.0 / ior)) * s.thickness;
  vec4 projected = u_toTransmitted * vec4(leaves, 1.0);
  // Facets tilt by alpha either way, and turn a ray by (ior - 1) times their tilt. The image has no depth, so what
  // is behind is taken to be a quarter as far as the camera.
  float blur = 2.0 * squared(s.roughness) * min(ior - 1.0, 1.0) * u_transmissionScale / 4.0;
  return textureLod(u_transmitted, projected.xy / max(projected.w, 1e-20), log2(max(blur, 1.0)));
}

// `open` is the share of each colour that goes on to the background.
vec3 refractedLight(Point point, Surface s, vec3 normal, out vec3 open) {
  float ior = u_ior < 1.0 ? 1e3 : u_ior;  // glTF writes an infinite one as 0
#ifdef DISPERSION
  // Half of (ior - 1) over the Abbe number, which is 20 / dispersion.
  float spread = (ior - 1.0) * 0.025 * u_dispersion;
  vec4 red = readBehind(point, s, normal, max(ior - spread, 1.0));
  vec4 green = readBehind(point, s, normal, ior);
  vec4 blue = readBehind(point, s, normal, ior + spread);
  open = 1.0 - vec3(red.a, green.a, blue.a);
  return vec3(red.r, green.g, blue.b);
#else
  vec4 behind = readBehind(point, s, normal, ior);
  open = vec3(1.0 - behind.a);
  return behind.rgb;
#endif
}

vec3 absorption(float thickness) {
  vec3 left = pow(max(u_attenuationColor, 1e-8), vec3(thickness / u_attenuationDistance));
  return u_attenuationDistance > 0.0 ? left : vec3(1.0);
}
