// Light from the surroundings: the environment, less what occlusion hides.

#include "shade/environment.glsl"
#ifdef SCREEN_OCCLUSION
#include "shade/screen_occlusion.glsl"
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
  // The middle taps lie about a quarter of `stretch` apart, so each is widened by nearly that much to close the gaps.
  float roughness = sqrt(min(length(vec2(a, 0.2 * stretch)), 1.0));
  vec4 sum = vec4(environmentRadiance(brdf.base.direction, roughness), 1.0) * 1e-3;
  for (int tap = 0; tap < taps; ++tap) {
    float quantile = (2.0 * float(tap) + 1.0) / float(taps) - 1.0;
    vec3 facet = unit(brdf.base.normal + brdf.grain * stretch * quantile * inversesqrt(1.0 - quantile * quantile));
    vec3 light = reflect(-brdf.view, facet);
    // The facet's area in view, times Smith's shadowing, which is near the cosine's root for a lobe this wide.
    float seen = saturate(dot(facet, brdf.view)) / dot(facet, brdf.base.normal);
    float weight = seen * sqrt(saturate(dot(light, brdf.base.normal)));
    sum += vec4(environmentRadiance(unit(mix(brdf.base.normal, light, brdf.base.lean)), roughness), 1.0) * weight;
  }
  return sum.rgb / sum.a;
#else
  return environmentRadiance(brdf.base.direction, brdf.base.blur);
#endif
}

// Sheen takes its light from a ring low over the horizon. Four wide lobes stand for that ring. At roughness 0.5 their
// reflections are about a radian wide, so they nearly meet. The weights give them the mean direction in the table.
vec3 sheenRadiance(Brdf brdf) {
  vec3 normal = brdf.base.normal;
  vec3 up = normal * brdf.sheenTerms.y;
  vec3 near = unit(brdf.view - normal * brdf.base.NoV + normal.yzx * 1e-3) * sqrt(1.0 - squared(brdf.sheenTerms.y));
  vec3 side = cross(normal, near);
  vec3 sum = vec3(0.0);
  for (int i = 0; i < 4; ++i) {
    vec2 turn = vec2(i < 2 ? 1.0 : -1.0, i % 2 == 0 ? 1.0 : -1.0) * sqrt(0.5);
    float weight = 0.25 + clamp(0.5 * brdf.sheenTerms.z * turn.x, -0.25, 0.25);
    sum += weight * environmentRadiance(up + near * turn.x + side * turn.y, 0.5);
  }
  return sum;
}

vec3 ambientLight(Brdf brdf, Surface s, Point point, vec2 pixel) {
  float occlusion = s.occlusion;
#ifdef SCREEN_OCCLUSION
  occlusion = min(occlusion, screenOcclusion(point, pixel));  // they measure the same thing, so they do not multiply
#endif
  vec3 diffuse = environmentDiffuse(s.normal) * occlusion;
  vec3 base = brdf.diffuse * (diffuse + s.bakedLight);
#ifdef TRANSLUCENT
  base += brdf.translucent * (environmentDiffuse(-s.normal) * occlusion + s.bakedLight);
#endif
#if !defined(LAMBERT)
  vec3 glossy = baseRadiance(brdf) * lobeOcclusion(brdf.base, occlusion);
  base += brdf.base.albedo * mix(glossy, diffuse, brdf.base.diffuseShare);
#endif
  vec3 coat = vec3(0.0);
#ifdef CLEARCOAT
  vec3 mirrored = environmentRadiance(brdf.coat.direction, brdf.coat.blur) * lobeOcclusion(brdf.coat, occlusion);
  coat = brdf.coat.albedo * mix(mirrored, diffuse, brdf.coat.diffuseShare);
#endif
  vec3 onSheen = vec3(0.0);
#ifdef SHEEN
  // It is taken to be as hidden as diffuse light is.
  vec3 open = environmentDiffuse(s.normal);
  onSheen = brdf.sheenTerms.x * diffuse * (sheenRadiance(brdf) + 1e-6) / (open + 1e-6);
#endif
  return layered(brdf, base, onSheen, coat);
}
