// Light from the surroundings: the environment, and at high quality the rest of the scene.

#include "environment.glsl"
#ifdef LIGHT_FIELD
#include "light_field.glsl"
#endif
#ifdef SCREEN_OCCLUSION
#include "screen_occlusion.glsl"
#endif

// Lagarde and de Rousiers 2014: a narrow lobe near the normal is less hidden than the whole hemisphere.
float lobeOcclusion(Lobe lobe, float occlusion) {
#if defined(HAS_occlusionMap) || defined(SCREEN_OCCLUSION) || defined(CUSTOM_SURFACE)
  return saturate(pow(max(lobe.NoV + occlusion, 0.0), exp2(-16.0 * squared(lobe.roughness) - 1.0)) - 1.0 + occlusion);
#else
  return 1.0;
#endif
}

vec3 baseRadiance(Brdf brdf) {
#ifdef ANISOTROPY
  // The stretched lobe is a row of round ones, from normals tilted along the grain.
  const int taps = 8;
  float a = squared(brdf.base.roughness);
  float stretch = sqrt(max(squared(anisotropicAlpha(brdf, a)) - a * a, 0.0));
  float roughness = sqrt(min(length(vec2(a, 0.2 * stretch)), 1.0));
  float lean = readBrdfTable(brdf.base.NoV, brdf.base.roughness).w;
  vec4 sum = vec4(environmentRadiance(brdf.base.direction, roughness), 1.0) * 1e-3;
  for (int tap = 0; tap < taps; ++tap) {
    float quantile = (2.0 * float(tap) + 1.0) / float(taps) - 1.0;
    vec3 facet = normalize(brdf.base.normal + brdf.grain * stretch * quantile * inversesqrt(1.0 - quantile * quantile));
    vec3 light = reflect(-brdf.view, facet);
    float weight = saturate(dot(facet, brdf.view)) / dot(facet, brdf.base.normal) * sqrt(saturate(dot(light, brdf.base.normal)));
    sum += vec4(environmentRadiance(normalize(mix(brdf.base.normal, light, lean)), roughness), 1.0) * weight;
  }
  return sum.rgb / sum.a;
#else
  return environmentRadiance(brdf.base.direction, brdf.base.roughness);
#endif
}

vec3 ambientLight(Brdf brdf, Surface s, Point point, vec2 pixel) {
  float occlusion = s.occlusion;
#ifdef SCREEN_OCCLUSION
  occlusion = min(occlusion, screenOcclusion(point, pixel));  // they measure the same thing, so they do not multiply
#endif
#ifdef LIGHT_FIELD
  // The field has the real occlusion, so a baked map would darken twice.
  vec3 diffuse = fieldDiffuse(point, s.normal);
#define AROUND(lobe, radiance) fieldReflection(point, lobe, radiance)
#else
  vec3 diffuse = environmentDiffuse(s.normal) * occlusion;
#define AROUND(lobe, radiance) (radiance * lobeOcclusion(lobe, occlusion))
#endif
#if defined(TRANSLUCENT) && defined(LIGHT_FIELD)
  Point behind = point;
  behind.faceNormal = -point.faceNormal;
  behind.rounding = vec3(0.0);
  diffuse = mix(diffuse, fieldDiffuse(behind, -s.normal), u_translucency);
#elif defined(TRANSLUCENT)
  diffuse = mix(diffuse, environmentDiffuse(-s.normal) * occlusion, u_translucency);
#endif
  vec3 base = brdf.diffuse * (diffuse + s.bakedLight);
#if !defined(LAMBERT)
  base += brdf.base.albedo * AROUND(brdf.base, baseRadiance(brdf));
#endif
  vec3 coat = vec3(0.0);
#ifdef CLEARCOAT
  coat = brdf.coat.albedo * AROUND(brdf.coat, environmentRadiance(brdf.coat.direction, brdf.coat.roughness));
#endif
  return layered(brdf, base, diffuse * brdf.sheenAlbedo, coat);
}
