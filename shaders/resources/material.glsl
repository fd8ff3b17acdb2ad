// From a material's factors and maps to the surface at one point.

#include "resources/point.glsl"
#include "resources/surface.glsl"
#include "resources/maps.glsl"

// u_color, u_roughness and so on, from the list in render/resources/materials.cpp.
DECLARE_FACTORS

uniform vec3 u_eye;
uniform vec3 u_meshCentre;

#ifdef CUSTOM_SURFACE
void surface(inout Surface s);
#endif

vec3 mappedNormal(Point point, vec3 texel, float scale) {
  vec3 n = texel * 2.0 - 1.0;
  return unit((point.tangent * n.x + point.bitangent * n.y) * scale + point.normal * max(n.z, 1e-3));
}

#ifdef HAS_bumpMap
vec3 bumpedNormal(Point point, vec3 normal) {
  Uv uv = point.uv[TANGENT_UV];
  // Half a texel, or half a pixel where that is more, to each side.
  vec2 repeats = vec2(length(u_bumpMapTransform[0]), length(u_bumpMapTransform[1]));
  vec2 stride = 0.5 * max(1.0 / (u_bumpMapSize * repeats), abs(uv.dx) + abs(uv.dy));
  vec2 slope;
  for (int axis = 0; axis < 2; ++axis) {
    vec2 shift = stride * vec2(1 - axis, axis);
    slope[axis] = bumpMap(Uv(uv.at + shift, uv.dx, uv.dy)).r - bumpMap(Uv(uv.at - shift, uv.dx, uv.dy)).r;
  }
  return unit(normal - point.uvGradient * (slope / (2.0 * stride)) * u_bumpScale);
}
#endif

#ifdef HAS_parallaxMap
// Follows the view ray down into the height field, and returns how far the texture coordinates move.
vec2 parallaxShift(Point point) {
  const int steps = 24;
  Uv uv = point.uv[TANGENT_UV];
  vec2 full = -point.view * point.uvGradient * u_parallaxScale / max(dot(point.view, point.faceNormal), 0.1);
  float depth = 0.0;
  float before = 0.0;
  float above = 0.0;
  for (int i = 0; i <= steps && above >= 0.0; ++i) {
    before = above;
    depth = float(i) / float(steps);
    above = 1.0 - parallaxMap(Uv(uv.at + full * depth, uv.dx, uv.dy)).r - depth - 1e-4;
  }
  return full * max(depth - saturate(above / min(above - before, -1e-6)) / float(steps), 0.0);
}
#endif

void applyLayerMaps(inout Surface s, Point point) {
#ifdef HAS_clearcoatMap
  s.clearcoat *= clearcoatMap(point.uv[HAS_clearcoatMap]).r;
#endif
#ifdef HAS_clearcoatRoughnessMap
  s.clearcoatRoughness *= clearcoatRoughnessMap(point.uv[HAS_clearcoatRoughnessMap]).g;
#endif
#ifdef HAS_clearcoatNormalMap
  vec3 coatTexel = clearcoatNormalMap(point.uv[HAS_clearcoatNormalMap]).rgb;
  s.clearcoatNormal = mappedNormal(point, coatTexel, u_clearcoatNormalScale);
#endif
#ifdef HAS_sheenColorMap
  s.sheenColor *= sheenColorMap(point.uv[HAS_sheenColorMap]).rgb;
#endif
#ifdef HAS_sheenRoughnessMap
  s.sheenRoughness *= sheenRoughnessMap(point.uv[HAS_sheenRoughnessMap]).a;
#endif
#ifdef HAS_transmissionMap
  s.transmission *= transmissionMap(point.uv[HAS_transmissionMap]).r;
#endif
#ifdef HAS_thicknessMap
  s.thickness *= thicknessMap(point.uv[HAS_thicknessMap]).g;
#endif
#ifdef HAS_translucencyMap
  s.translucency *= translucencyMap(point.uv[HAS_translucencyMap]).a;
#endif
#ifdef HAS_translucencyColorMap
  s.translucencyColor *= translucencyColorMap(point.uv[HAS_translucencyColorMap]).rgb;
#endif
#ifdef HAS_iridescenceMap
  s.iridescence *= iridescenceMap(point.uv[HAS_iridescenceMap]).r;
#endif
#ifdef HAS_iridescenceThicknessMap
  float filmTexel = iridescenceThicknessMap(point.uv[HAS_iridescenceThicknessMap]).g;
  s.iridescenceThickness = mix(u_iridescenceThinnest, u_iridescenceThickest, filmTexel);
#endif
  vec2 turn = vec2(cos(u_anisotropyRotation), sin(u_anisotropyRotation));
#ifdef HAS_anisotropyMap
  vec3 grain = anisotropyMap(point.uv[HAS_anisotropyMap]).rgb;
  turn = mat2(turn.x, turn.y, -turn.y, turn.x) * (grain.rg * 2.0 - 1.0);
  s.anisotropy *= grain.b;
#endif
  vec3 direction = point.tangent * turn.x + point.bitangent * turn.y;
  s.anisotropyDirection = unit(direction - s.normal * dot(direction, s.normal));
}

Surface unmappedSurface(Point point) {
  Surface s;
  s.color = u_color * point.color.rgb;
  s.alpha = u_opacity * point.color.a;
  s.metallic = u_metallic;
  s.roughness = u_roughness;
  s.emissive = u_emissive * u_emissiveStrength;
  s.normal = point.normal;
  s.occlusion = 1.0;
  s.position = point.position + u_eye;
  s.local = point.local + u_meshCentre;
  s.view = point.view;
  s.uv = point.uv[0].at;
  s.specular = u_specular;
  s.specularColor = u_specularColor;
  s.bakedLight = vec3(0.0);
  s.clearcoat = u_clearcoat;
  s.clearcoatRoughness = u_clearcoatRoughness;
  s.clearcoatNormal = point.normal;
  s.sheenColor = u_sheenColor;
  s.sheenRoughness = u_sheenRoughness;
  s.transmission = u_transmission;
  s.thickness = u_thickness * point.scale;
  s.translucency = u_translucency;
  s.translucencyColor = u_translucencyColor;
  s.iridescence = u_iridescence;
  s.iridescenceThickness = u_iridescenceThickest;
  s.anisotropy = u_anisotropy;
  s.anisotropyDirection = point.tangent;
  return s;
}

Surface evaluate(Point point) {
#ifdef HAS_parallaxMap
  point.uv[TANGENT_UV].at += parallaxShift(point);
#endif
  Surface s = unmappedSurface(point);
#ifdef HAS_colorMap
  vec4 base = colorMap(point.uv[HAS_colorMap]);
  s.color *= base.rgb;
  s.alpha *= base.a;
#endif
#ifdef HAS_metallicRoughnessMap
  vec4 packedMaps = metallicRoughnessMap(point.uv[HAS_metallicRoughnessMap]);
  s.roughness *= packedMaps.g;
  s.metallic *= packedMaps.b;
#endif
#if defined(OCCLUSION_IS_PACKED)
  s.occlusion = mix(1.0, packedMaps.r, u_occlusionStrength);
#elif defined(HAS_occlusionMap)
  s.occlusion = mix(1.0, occlusionMap(point.uv[HAS_occlusionMap]).r, u_occlusionStrength);
#endif
#ifdef HAS_emissiveMap
  s.emissive *= emissiveMap(point.uv[HAS_emissiveMap]).rgb;
#endif
#ifdef HAS_normalMap
  s.normal = mappedNormal(point, normalMap(point.uv[HAS_normalMap]).rgb, u_normalScale);
#endif
#ifdef HAS_bumpMap
  s.normal = bumpedNormal(point, s.normal);
#endif
#if defined(HAS_specularMap) && defined(PHONG)
  s.specular *= specularMap(point.uv[HAS_specularMap]).r;
#elif defined(HAS_specularMap)
  s.specular *= specularMap(point.uv[HAS_specularMap]).a;
#endif
#ifdef HAS_specularColorMap
  s.specularColor *= specularColorMap(point.uv[HAS_specularColorMap]).rgb;
#endif
#ifdef HAS_lightMap
  s.bakedLight = lightMap(point.uv[HAS_lightMap]).rgb * u_lightMapIntensity;
#endif
#ifdef SPECULAR_GLOSSINESS
  vec4 gloss = vec4(u_specularColor, u_glossiness);
#ifdef HAS_specularGlossinessMap
  gloss *= specularGlossinessMap(point.uv[HAS_specularGlossinessMap]);
#endif
  s.specularColor = gloss.rgb;
  s.roughness = 1.0 - gloss.a;
  s.metallic = 0.0;
#endif
  applyLayerMaps(s, point);
#ifdef CUSTOM_SURFACE
  currentUv = point.uv[0];
  surface(s);
  s.normal = unit(s.normal);
#endif
  s.alpha = saturate(s.alpha);
  s.metallic = saturate(s.metallic);
  s.roughness = saturate(s.roughness);
  return s;
}
