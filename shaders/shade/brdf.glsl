// glTF's metallic-roughness model with multiple scattering, and its layers. Every pass that lights uses this.

#include "shade/lobes.glsl"
#ifdef IRIDESCENCE
#include "shade/iridescence.glsl"
#endif

// By NoV and roughness. On the left: the factors of F0 and F90 in GGX's albedo, and for each how far its mean
// direction lies from the normal towards the mirror's. On the right: the albedo of sheen, the mean cosine of
// the light that it takes, and how much of that comes from the camera's side.
// A texel holds two neighbours in a row, and rows are so close that the nearest will do: one read instead of four.
uniform usamplerBuffer u_brdfTable;

vec4 readBrdfTable(float NoV, float roughness, int right) {
  float place = sqrt(NoV) * float(BRDF_TABLE_SIDE - 1);
  int row = int(roughness * float(BRDF_TABLE_ROWS - 1) + 0.5);
  uvec4 pair = texelFetch(u_brdfTable, (2 * row + right) * BRDF_TABLE_SIDE + int(place));
  return mix(vec4(ivec4(pair << 16) >> 16), vec4(ivec4(pair) >> 16), fract(place)) OVER(32767.0);
}

struct Lobe {
  vec3 normal;
  float NoV;
  float roughness;
  vec3 f0;
  vec3 f90;
  vec3 albedo;
  float diffuseShare;
  float lean;
  vec3 direction;  // where most of its light comes from
  float blur;      // the roughness of a round lobe of its size
};

// All that does not depend on the light.
struct Brdf {
  vec3 view;
  vec3 diffuse;
  vec3 translucent;  // what is scattered through from behind
  vec3 transmitted;
  Lobe base;
  Lobe coat;
  float underCoat;
  vec3 sheen;
  float sheenAlpha;
  vec3 sheenTerms;
  float anisotropy;
  vec3 grain;
};

// A pixel sees a spread of normals, which blurs reflections as roughness does (Kaplanyan 2016). Alpha squared is
// twice the slopes' variance, and that of a box half a pixel wide is 1/48 of `normalSpread`; so 0.04. The cap keeps a
// crease, where the spread means nothing, from looking rougher than 0.56.
float filteredRoughness(float roughness, float normalSpread) {
  return sqrt(sqrt(min(squared(roughness * roughness) + min(0.04 * normalSpread, 0.1), 1.0)));
}

Lobe makeLobe(vec3 normal, vec3 view, float roughness, out vec4 table) {
  Lobe lobe;
  // A shading normal may face away from the camera. Bend it until it is about a degree inside.
  lobe.normal = unit(normal + view * max(0.02 - dot(normal, view), 0.0));
  lobe.NoV = clamp(dot(lobe.normal, view), 1e-3, 1.0);
  lobe.roughness = roughness;
  table = readBrdfTable(lobe.NoV, roughness, 0);
  return lobe;
}

// Once F0 and F90 are known.
void finishLobe(inout Lobe lobe, vec3 view, vec4 table) {
  lobe.albedo = lobe.f0 * table.x + lobe.f90 * table.y;
  // A lobe has a wide part from F0, and a narrower one from F90 that lies nearer the mirror direction. One round lobe
  // stands for both, until the first is so rough that it takes the same light as a diffuse surface. At roughness 1,
  // GGX has as many facets in every direction; at 0.5 its lobe is still a quarter as wide.
  float grazing = lobe.f90.g * table.y / max(lobe.albedo.g, 1e-6);
  lobe.diffuseShare = (1.0 - grazing) * smoothstep(0.5, 1.0, lobe.roughness);
  grazing = saturate(grazing / max(1.0 - lobe.diffuseShare, 1e-6));
  lobe.lean = mix(table.z, table.w, grazing);
  lobe.direction = unit(mix(lobe.normal, reflect(-view, lobe.normal), lobe.lean));
  // Reflection squeezes a lobe sideways by NoV, until it is so wide that the horizon bounds it. At grazing angles,
  // where F90's part counts, integration gives that part the spread of 0.56 to 0.73 times the other's roughness.
  lobe.blur = lobe.roughness * sqrt(sqrt(mix(lobe.NoV, 1.0, squared(lobe.roughness)))) * mix(1.0, 0.7, grazing);
}

// What light gains by bouncing between microfacets (Fdez-Agüera 2019). Schlick's weight has a mean of 1/21.
vec3 scatteringGain(vec3 f0, vec3 f90, vec2 table) {
  return 1.0 / (1.0 - mix(f0, f90, 1.0 / 21.0) * (1.0 - table.x - table.y));
}

void mixDielectricAndMetal(inout Brdf brdf, Surface s, vec2 table) {
#ifdef SPECULAR_GLOSSINESS
  vec3 f0 = min(s.specularColor, 1.0);
#else
  vec3 f0 = min(squared((u_ior - 1.0) / (u_ior + 1.0)) * s.specularColor, 1.0) * s.specular;
#endif
  vec3 f90 = vec3(s.specular);
  vec3 metalF0 = min(s.color, 1.0);
  vec3 metalF90 = vec3(1.0);
#ifdef IRIDESCENCE
  float film = s.iridescence * smoothstep(0.0, 10.0, s.iridescenceThickness);  // 10 nm is too thin to show colour
  vec3 overDielectric = F_Film(brdf.base.NoV, u_iridescenceIor, s.iridescenceThickness, f0);
  vec3 overMetal = F_Film(brdf.base.NoV, u_iridescenceIor, s.iridescenceThickness, metalF0);
  f0 = mix(f0, overDielectric, film);
  f90 = mix(f90, overDielectric, film);
  metalF0 = mix(metalF0, overMetal, film);
  metalF90 = mix(metalF90, overMetal, film);
#endif
  vec3 gain = scatteringGain(f0, f90, table);
  vec3 metalGain = scatteringGain(metalF0, metalF90, table);
  brdf.base.f0 = mix(f0 * gain, metalF0 * metalGain, s.metallic);
  brdf.base.f90 = mix(f90 * gain, metalF90 * metalGain, s.metallic);
  float entering = 1.0 - largest((f0 * table.x + f90 * table.y) * gain);
  brdf.diffuse = s.color * (1.0 - s.metallic) * entering;
  brdf.translucent = s.translucencyColor * (1.0 - s.metallic) * entering;
}

Brdf makeBrdf(Surface s, float normalSpread) {
  Brdf brdf;
  vec4 table;
  brdf.view = s.view;
  brdf.underCoat = 1.0;
#if defined(PHONG) || defined(LAMBERT)
  // The alpha that matches a Phong exponent n is the root of 2 / (n + 2) (Walter et al. 2007).
  brdf.base = makeLobe(s.normal, s.view, sqrt(sqrt(2.0 / (u_shininess + 2.0))), table);
  brdf.base.normal = s.normal;
  brdf.base.f0 = brdf.base.f90 = s.specularColor * s.specular;
  brdf.diffuse = s.color;
#else
  brdf.base = makeLobe(s.normal, s.view, filteredRoughness(s.roughness, normalSpread), table);
  mixDielectricAndMetal(brdf, s, table.xy);
#endif
  finishLobe(brdf.base, s.view, table);
#ifdef TRANSMISSION
  brdf.transmitted = brdf.diffuse * saturate(s.transmission);
  brdf.diffuse -= brdf.transmitted;
  brdf.translucent *= 1.0 - saturate(s.transmission);
#endif
#ifndef TRANSLUCENCY_COLOR
  brdf.translucent = brdf.diffuse;
#endif
#ifdef TRANSLUCENT
  brdf.translucent *= saturate(s.translucency);
  brdf.diffuse *= 1.0 - saturate(s.translucency);
#endif
#ifdef ANISOTROPY
  brdf.anisotropy = saturate(s.anisotropy);
  brdf.grain = s.anisotropyDirection;
#endif
#ifdef SHEEN
  brdf.sheen = s.sheenColor;
  brdf.sheenAlpha = sheenAlpha(saturate(s.sheenRoughness));
  brdf.sheenTerms = readBrdfTable(brdf.base.NoV, saturate(s.sheenRoughness), 1).xyz;
#endif
#ifdef CLEARCOAT
  float coatRoughness = filteredRoughness(saturate(s.clearcoatRoughness), normalSpread);
  brdf.coat = makeLobe(s.clearcoatNormal, s.view, coatRoughness, table);
  brdf.coat.f90 = vec3(saturate(s.clearcoat));
  brdf.coat.f0 = 0.04 * brdf.coat.f90;  // KHR_materials_clearcoat gives it an index of refraction of 1.5
  finishLobe(brdf.coat, s.view, table);
  brdf.underCoat = 1.0 - brdf.coat.albedo.r;
#endif
  return brdf;
}

// Puts sheen and then the coat over the base. Each takes its share of the light from what is below.
vec3 layered(Brdf brdf, vec3 base, vec3 onSheen, vec3 coat) {
#ifdef SHEEN
  base = base * saturate(1.0 - largest(brdf.sheen) * brdf.sheenTerms.x) + brdf.sheen * onSheen;
#endif
  return base * brdf.underCoat + coat;
}

// The floor keeps the highlight of a point light on a mirror finite, and a light's size widens it: the halfway vector
// turns half as far as the light does.
float widenedAlpha(float roughness, float lightRadius) {
  return min(length(vec2(max(roughness * roughness, 0.002), 0.5 * lightRadius)), 1.0);
}

// As KHR_materials_anisotropy defines it.
float anisotropicAlpha(Brdf brdf, float a) { return mix(a, 1.0, squared(brdf.anisotropy)); }

vec3 fresnel(Lobe lobe, vec3 view, vec3 halfway) {
  return mix(lobe.f0, lobe.f90, schlickWeight(saturate(dot(view, halfway))));
}

// D V NoL of one lobe.
float microfacets(Lobe lobe, vec3 light, vec3 halfway, float lightRadius) {
  float a = widenedAlpha(lobe.roughness, lightRadius);
  float NoL = saturate(dot(lobe.normal, light));
  return D_GGX(saturate(dot(lobe.normal, halfway)), a) * V_Smith(lobe.NoV, NoL, a) * NoL;
}

float stretchedMicrofacets(Brdf brdf, vec3 light, vec3 halfway, float lightRadius) {
  float a = widenedAlpha(brdf.base.roughness, lightRadius);
  vec3 alphas = vec3(anisotropicAlpha(brdf, a), a, 1.0);
  mat3 axes = mat3(brdf.grain, cross(brdf.base.normal, brdf.grain), brdf.base.normal);
  vec3 h = halfway * axes / alphas;
  float NoL = saturate(dot(brdf.base.normal, light));
  float shadowing = NoL * length(brdf.view * axes * alphas) + brdf.base.NoV * length(light * axes * alphas);
  return 0.5 * NoL / max(PI * alphas.x * alphas.y * squared(dot(h, h)) * shadowing, 1e-12);
}

// Each term is the radiance towards the camera for an illuminance of 1 from `light`, before `layered`.
vec3 diffuseTerm(Brdf brdf, vec3 light) {
  float cosine = dot(brdf.base.normal, light);
#ifdef TRANSLUCENT
  return (brdf.diffuse * saturate(cosine) + brdf.translucent * saturate(-cosine)) OVER(PI);
#else
  return brdf.diffuse OVER(PI) * saturate(cosine);
#endif
}

vec3 specularTerm(Brdf brdf, vec3 light, vec3 halfway, float lightRadius) {
#if defined(PHONG)
  float NoH = saturate(dot(brdf.base.normal, halfway));
  float NoL = saturate(dot(brdf.base.normal, light));
  // (n + 8) / (8 pi) is the usual approximation that makes Blinn's lobe reflect all of the light.
  return brdf.base.f0 * (u_shininess + 8.0) / (8.0 * PI) * pow(max(NoH, 1e-4), u_shininess) * NoL;
#elif defined(ANISOTROPY)
  return fresnel(brdf.base, brdf.view, halfway) * stretchedMicrofacets(brdf, light, halfway, lightRadius);
#elif !defined(LAMBERT)
  return fresnel(brdf.base, brdf.view, halfway) * microfacets(brdf.base, light, halfway, lightRadius);
#else
  return vec3(0.0);
#endif
}

// A light behind glass shows as if it were reflected from the front.
vec3 transmittedTerm(Brdf brdf, vec3 light, float lightRadius) {
#ifdef TRANSMISSION
  vec3 mirrored = reflect(light, brdf.base.normal);
  return brdf.transmitted * microfacets(brdf.base, mirrored, unit(mirrored + brdf.view), lightRadius);
#else
  return vec3(0.0);
#endif
}

vec3 sheenTerm(Brdf brdf, vec3 light, vec3 halfway) {
#ifdef SHEEN
  float NoH = saturate(dot(brdf.base.normal, halfway));
  float NoL = saturate(dot(brdf.base.normal, light));
  return vec3(D_Charlie(NoH, brdf.sheenAlpha) * V_Charlie(brdf.base.NoV, NoL, brdf.sheenAlpha) * NoL);
#else
  return vec3(0.0);
#endif
}

vec3 coatTerm(Brdf brdf, vec3 light, vec3 halfway, float lightRadius) {
#ifdef CLEARCOAT
  return fresnel(brdf.coat, brdf.view, halfway) * microfacets(brdf.coat, light, halfway, lightRadius);
#else
  return vec3(0.0);
#endif
}

// All of them, for a light whose angular radius is `lightRadius`.
vec3 reflected(Brdf brdf, vec3 light, float lightRadius) {
  vec3 halfway = unit(light + brdf.view);
  vec3 base = diffuseTerm(brdf, light) + specularTerm(brdf, light, halfway, lightRadius);
  base += transmittedTerm(brdf, light, lightRadius);
  return layered(brdf, base, sheenTerm(brdf, light, halfway), coatTerm(brdf, light, halfway, lightRadius));
}
