// Samples the lobes of brdf.glsl. Each lobe is an integral of its own, weighed against the light's sample by the power
// heuristic (Veach 1997).
#include "shade/brdf.glsl"

// Below this a lobe shows a sharp image, which is neither sampled from the lights nor filtered.
const float SHARP_ROUGHNESS = 0.075;

Branch noBranch() {
  Branch branch;
  branch.direction = vec3(0.0, 0.0, 1.0);
  branch.weight = branch.light = branch.albedo = vec3(0.0);
  branch.density = 0.0;
  branch.event = EVENT_DIFFUSE;
  return branch;
}

// Duff et al. 2017, "Building an Orthonormal Basis, Revisited".
mat3 axesAround(vec3 n) {
  float side = n.z < 0.0 ? -1.0 : 1.0;
  float a = -1.0 / (side + n.z);
  float b = n.x * n.y * a;
  return mat3(1.0 + side * n.x * n.x * a, side * b, -side * n.x, b, side + n.y * n.y * a, -n.y, n);
}

vec2 onCircle(float turns) { return vec2(cos(2.0 * PI * turns), sin(2.0 * PI * turns)); }

// A lobe of density 0, or a light of density 0, cannot be found in the other way.
float lightShare(Incidence ray, float lobeDensity) {
  if (ray.lightDensity == 0.0) return 1.0;
  return lobeDensity > 0.0 ? 1.0 / (1.0 + squared(lobeDensity / ray.lightDensity)) : 0.0;
}

// A shading normal can send a ray to the wrong side of the face. Folding it back loses no light.
vec3 onSideOf(vec3 direction, vec3 normal) {
  float height = dot(direction, normal);
  return unit(direction + normal * (max(abs(height), 1e-3) - height));
}

// GGX microfacets in the axes of their lobe.
struct Facets {
  mat3 axes;
  vec3 alphas;  // along the first two axes, and 1
  vec3 view;
  bool isSharp;
};

Facets facetsOf(Lobe lobe, vec3 view) {
  mat3 axes = axesAround(lobe.normal);
  float a = max(squared(lobe.roughness), 1e-6);
  return Facets(axes, vec3(a, a, 1.0), view * axes, lobe.roughness < SHARP_ROUGHNESS);
}

Facets baseFacets(Brdf brdf) {
  Facets facets = facetsOf(brdf.base, brdf.view);
#ifdef ANISOTROPY
  vec3 grain = unit(brdf.grain - brdf.base.normal * dot(brdf.grain, brdf.base.normal));
  facets.axes = mat3(grain, cross(brdf.base.normal, grain), brdf.base.normal);
  facets.alphas.y = max(facets.alphas.y, 0.002);
  facets.alphas.x = anisotropicAlpha(brdf, facets.alphas.y);
  facets.view = brdf.view * facets.axes;
  facets.isSharp = facets.alphas.x < squared(SHARP_ROUGHNESS);
#endif
  return facets;
}

// In proportion to how much of each is seen (Dupuy and Benyoub 2023).
vec3 sampleFacet(Facets facets, vec2 random) {
  vec3 stretched = unit(facets.view * facets.alphas);
  float z = (1.0 - random.x) * (1.0 + stretched.z) - stretched.z;
  vec3 onCap = vec3(sqrt(saturate(1.0 - z * z)) * onCircle(random.y), z);
  return facets.axes * unit((onCap + stretched) * facets.alphas);
}

// Of the reflections about such facets.
float reflectionDensity(Facets facets, vec3 halfway) {
  vec3 h = halfway * facets.axes / facets.alphas;
  float distribution = 1.0 / max(PI * facets.alphas.x * facets.alphas.y * squared(dot(h, h)), 1e-20);
  return facets.isSharp ? 0.0 : 0.5 * distribution / (facets.view.z + length(facets.view * facets.alphas));
}

// The share of the facets in view that `light` reaches too, by height-correlated Smith.
float unshadowedShare(Facets facets, vec3 light) {
  vec3 l = light * facets.axes;
  float overView = length(facets.view * facets.alphas);
  float both = l.z * overView + facets.view.z * length(l * facets.alphas);
  return max(l.z, 0.0) * (facets.view.z + overView) / max(both, 1e-12);
}

// `term` is what the lobe reflects of the ray's light.
Branch reflectionBranch(Incidence ray, Lobe lobe, Facets facets, vec3 facet, vec3 term) {
  vec3 view = -ray.direction;
  Branch branch;
  branch.direction = reflect(ray.direction, facet);
  branch.weight = fresnel(lobe, view, facet) * (facets.isSharp ? 1.0 : unshadowedShare(facets, branch.direction));
  branch.density = reflectionDensity(facets, facet);
  branch.event = facets.isSharp ? EVENT_MIRRORED : EVENT_GLOSSY;
  branch.light = term * lightShare(ray, reflectionDensity(facets, unit(ray.light + view)));
  branch.albedo = facets.isSharp ? vec3(0.0) : lobe.albedo;
  return branch;
}

// With sheen, which is wide enough to be sampled alike.
Branch diffuseBranch(Incidence ray, Brdf brdf) {
  vec2 random = ray.bodyRandom;
  vec3 normal = brdf.base.normal;
  vec3 color = brdf.diffuse;
  float behind = 0.0;
#ifdef TRANSLUCENT
  behind = largest(brdf.translucent) / max(largest(brdf.translucent) + largest(brdf.diffuse), 1e-9);
  color = random.y < behind ? brdf.translucent / behind : brdf.diffuse / max(1.0 - behind, 1e-9);
  normal *= random.y < behind ? -1.0 : 1.0;
  random.y = random.y < behind ? random.y / behind : (random.y - behind) / (1.0 - behind);
#endif
  float cosine = sqrt(1.0 - random.x);
  Branch branch;
  branch.direction = axesAround(normal) * vec3(sqrt(random.x) * onCircle(random.y), cosine);
  branch.density = cosine / PI;
  branch.event = EVENT_DIFFUSE;
  vec3 sheen = sheenTerm(brdf, branch.direction, unit(branch.direction + brdf.view));
  branch.weight = layered(brdf, color, sheen OVER(branch.density * max(1.0 - behind, 1e-3)), vec3(0.0));
  sheen = sheenTerm(brdf, ray.light, unit(ray.light + brdf.view));
  branch.light = layered(brdf, diffuseTerm(brdf, ray.light), sheen, vec3(0.0));
  branch.light *= lightShare(ray, abs(dot(normal, ray.light)) / PI + 1e-9);
#ifdef SHEEN
  branch.albedo = layered(brdf, color, brdf.sheenTerms.xxx, vec3(0.0));
#else
  branch.albedo = branch.weight;
#endif
  return branch;
}

Branch scaled(Branch branch, vec3 by) {
  branch.weight *= by;
  branch.light *= by;
  branch.albedo *= by;
  return branch;
}

// One ray for two branches, chosen by their strengths. `choice` is used, and made uniform again.
Branch either(Branch a, float strengthA, Branch b, float strengthB, inout float choice) {
  float chance = strengthA / max(strengthA + strengthB, 1e-12);
  bool takesA = choice < chance;
  float taken = max(takesA ? chance : 1.0 - chance, 1e-6);
  choice = (takesA ? choice : choice - chance) / taken;
  Branch both = takesA ? a : b;
  both.weight = both.weight OVER(taken);
  both.light = a.light + b.light;
  both.albedo = a.albedo + b.albedo;
  return both;
}

// The exact reflectance of a boundary for unpolarised light. `eta` is the far side's index over the near side's.
float F_Dielectric(float cosine, float eta) {
  float squaredInside = eta * eta - 1.0 + cosine * cosine;
  float inside = sqrt(max(squaredInside, 0.0));
  float across = (cosine - inside) / max(cosine + inside, 1e-9);
  float along = (eta * eta * cosine - inside) / max(eta * eta * cosine + inside, 1e-9);
  return squaredInside <= 0.0 ? 1.0 : 0.5 * (across * across + along * along);
}

#ifdef TRANSMISSION
// Light that passes through. In a solid it also corrects `reflection` to the exact reflectance. No facet shadows
// another here, which stands for the light that would scatter among them, so that rough glass loses none.
Branch transmissionBranch(Incidence ray, Brdf brdf, Surface s, Facets facets, vec3 facet, inout Branch reflection) {
  Branch branch = noBranch();
  bool isSharp = facets.isSharp || u_ior == 1.0;
#ifdef SOLID
  float share = saturate(s.transmission) * (1.0 - s.metallic);
  float cosine = saturate(dot(brdf.view, facet));
  float exact = F_Dielectric(cosine, ray.eta);
  vec3 reflectance = exact == 1.0 ? vec3(1.0) : exact * s.specular * mix(s.specularColor, vec3(1.0), exact);
#ifdef IRIDESCENCE
  vec3 film = fresnel(brdf.base, brdf.view, facet);
  if (exact < 1.0 && ray.eta > 1.0) reflectance = mix(reflectance, film, s.iridescence);
#endif
  reflectance = min(reflectance, 1.0);
  // The weight so far is for the opaque part, the metal and the glass together.
  reflection.weight = mix(reflection.weight, reflectance, share);
  if (ray.eta < 1.0) {
    reflection.density = 0.0;
    reflection.light = vec3(0.0);
  }
  branch.direction = exact == 1.0 ? ray.direction : refract(ray.direction, facet, 1.0 / ray.eta);
  // The colour tints each crossing by its root, so that a pane looks as it does when it is thin.
  vec3 tint = sqrt(s.color) * share;
  branch.weight = tint * (1.0 - largest(reflectance));
  branch.event = isSharp ? EVENT_REFRACTED : EVENT_FROSTED;
  branch.albedo = isSharp ? vec3(0.0) : tint;
  bool seesLight = ray.eta < 1.0 && !isSharp;
#else
  vec3 mirrored = reflect(ray.direction, facet);
  branch.direction = isSharp ? ray.direction : reflect(mirrored, brdf.base.normal);
  branch.weight = brdf.transmitted;
  branch.event = isSharp ? EVENT_STRAIGHT : EVENT_FROSTED;
  branch.albedo = isSharp ? vec3(0.0) : brdf.transmitted;
  bool seesLight = true;
#endif
  if (seesLight && ray.seesThrough && ray.lightDensity == 0.0) {
    branch.light = transmittedTerm(brdf, ray.light, ray.lightRadius);
  }
  return branch;
}

// What a shadow ray keeps, going straight on.
vec3 shadowTransmittance(Incidence ray, Brdf brdf, Surface s) {
#ifdef SOLID
  float exact = F_Dielectric(brdf.base.NoV, max(ray.eta, 1.0 / ray.eta));
  return sqrt(s.color) * saturate(s.transmission) * (1.0 - s.metallic) * (1.0 - exact);
#else
  return brdf.transmitted;
#endif
}
#endif

// The top is the outermost reflection, which the denoiser keeps apart, and the body is all else.
void scatter(Incidence ray, Brdf brdf, Surface s, inout BsdfResult result) {
  result.body = diffuseBranch(ray, brdf);
#ifndef LAMBERT
  vec3 underLayers = layered(brdf, vec3(1.0), vec3(0.0), vec3(0.0));
  vec3 halfway = unit(ray.light + brdf.view);
  Facets facets = baseFacets(brdf);
#ifdef CLEARCOAT
  vec3 facet = sampleFacet(facets, ray.bodyRandom);
#else
  vec3 facet = sampleFacet(facets, ray.topRandom);
#endif
  vec3 term = specularTerm(brdf, ray.light, halfway, ray.lightRadius);
  result.top = reflectionBranch(ray, brdf.base, facets, facet, term);
  result.roughness = brdf.base.roughness;
  float strength = largest(result.body.albedo);
#ifdef TRANSMISSION
  Branch passing = scaled(transmissionBranch(ray, brdf, s, facets, facet, result.top), underLayers);
  result.body = either(result.body, strength, passing, largest(passing.weight), ray.choice);
  result.through = shadowTransmittance(ray, brdf, s) * underLayers;
  strength += largest(passing.weight);
#endif
  result.top = scaled(result.top, underLayers);
#ifdef CLEARCOAT
  result.body = either(result.body, strength, result.top, largest(brdf.base.albedo), ray.choice);
  facets = facetsOf(brdf.coat, brdf.view);
  term = coatTerm(brdf, ray.light, halfway, ray.lightRadius);
  result.top = reflectionBranch(ray, brdf.coat, facets, sampleFacet(facets, ray.topRandom), term);
  result.roughness = brdf.coat.roughness;
#endif
#endif
}
