// Scalar terms of the BRDF, as the glTF specification and its extensions give them. This file is also compiled as
// C++, to integrate them into the table that brdf.glsl reads.

// Trowbridge-Reitz. `a` is roughness squared.
float D_GGX(float NoH, float a) {
  float k = a / (1.0 - NoH * NoH + NoH * NoH * a * a);
  return k * k / 3.14159265;
}

// Height-correlated Smith, with the 1 / (4 NoV NoL) of the microfacet model.
float V_Smith(float NoV, float NoL, float a) {
  float towardsView = NoL * sqrt(NoV * NoV * (1.0 - a * a) + a * a);
  float towardsLight = NoV * sqrt(NoL * NoL * (1.0 - a * a) + a * a);
  return 0.5 / max(towardsView + towardsLight, 1e-7);
}

float schlickWeight(float cosine) {
  float m = 1.0 - cosine;
  return m * m * m * m * m;
}

// Estevez and Kulla 2017, "Production Friendly Microfacet Sheen BRDF".
float D_Charlie(float NoH, float a) { return (2.0 + 1.0 / a) * pow(max(1.0 - NoH * NoH, 1e-7), 0.5 / a) / 6.2831853; }

float charlieFit(float x, float a) {
  float t = (1.0 - a) * (1.0 - a);
  return mix(21.5473, 25.3245, t) / (1.0 + mix(3.82987, 3.32435, t) * pow(max(x, 1e-7), mix(0.19823, 0.16801, t))) +
         mix(-1.97760, -1.27393, t) * x + mix(-4.32054, -4.85967, t);
}

float charlieLambda(float cosine, float a) {
  float fit = charlieFit(min(cosine, 1.0 - cosine), a);
  return exp(cosine < 0.5 ? fit : 2.0 * charlieFit(0.5, a) - fit);
}

float V_Charlie(float NoV, float NoL, float a) {
  return 1.0 / max((1.0 + charlieLambda(NoV, a) + charlieLambda(NoL, a)) * 4.0 * NoV * NoL, 1.0);
}

// Below this, sheen is a line along the silhouette that is thinner than a pixel.
float sheenAlpha(float roughness) { return max(roughness * roughness, 0.01); }
