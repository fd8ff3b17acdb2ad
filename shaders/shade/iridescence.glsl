// Thin-film interference after Belcour and Barla 2017, with the fits that KHR_materials_iridescence gives.

// The eye's response to a path difference in nanometres, in linear Rec. 709.
vec3 filmSensitivity(float path, vec3 shift) {
  float phase = 2.0 * PI * path * 1e-9;
  const vec3 height = vec3(5.4856e-13, 4.4201e-13, 5.2481e-13);
  const vec3 centre = vec3(1.6810e6, 1.7953e6, 2.2084e6);
  const vec3 variance = vec3(4.3278e9, 9.3046e9, 6.6121e9);
  vec3 xyz = height * sqrt(2.0 * PI * variance) * cos(centre * phase + shift) * exp(-phase * phase * variance);
  xyz.x += 9.7470e-14 * sqrt(2.0 * PI * 4.5282e9) * cos(2.2399e6 * phase + shift.x) * exp(-4.5282e9 * phase * phase);
  const mat3 toRgb = mat3(3.2404542, -0.9692660, 0.0556434,
                          -1.5371385, 1.8760108, -0.2040259,
                          -0.4985314, 0.0415560, 1.0572252);
  return toRgb * xyz / 1.0685e-7;
}

// The reflectance of a film over a base whose own is `baseF0`.
vec3 F_Film(float NoV, float filmIor, float thickness, vec3 baseF0) {
  float inside = sqrt(max(1.0 - (1.0 - NoV * NoV) / squared(filmIor), 0.0));
  float top = mix(squared((filmIor - 1.0) / (filmIor + 1.0)), 1.0, schlickWeight(NoV));
  vec3 root = sqrt(clamp(baseF0, 0.0, 0.9999));
  vec3 baseIor = (1.0 + root) / (1.0 - root);
  vec3 contrast = (baseIor - filmIor) / (baseIor + filmIor);
  vec3 bottom = mix(contrast * contrast, vec3(1.0), schlickWeight(inside));

  float path = 2.0 * filmIor * thickness * inside;
  vec3 shift = PI + PI * vec3(lessThan(baseIor, vec3(filmIor)));
  vec3 roundTrip = clamp(top * bottom, 1e-5, 0.9999);
  vec3 escaping = squared(1.0 - top) * bottom / (1.0 - roundTrip);
  vec3 sum = top + escaping;
  vec3 amplitude = escaping - (1.0 - top);
  for (int order = 1; order <= 2; ++order) {
    amplitude *= sqrt(roundTrip);
    sum += 2.0 * amplitude * filmSensitivity(float(order) * path, float(order) * shift);
  }
  return clamp(sum, 0.0, 1.0);
}
