// Answers one query for each ray that has met a surface: what the material does with it.
#include "common.glsl"
#include "shade/locate.glsl"
#include "resources/material.glsl"
#include "trace/records.glsl"
#include "trace/scatter.glsl"

Hit locateRay(BsdfQuery query, Incidence ray) {
  vec3 start;
  mat2x3 edges;
  Hit hit = readFace(query.draw, query.face, start, edges);
  hit.direction = ray.direction;
  hit.barycentrics = allBarycentrics(query.barycentrics, 1.0);
#ifdef THIN
  hit.normal = -ray.direction;
#else
  // The ray stands for a cone. One of its axes lies along the slope, where the footprint is longest.
  float reciprocal;
  mat2x3 alongRay = projectionAlong(ray.direction, edges, reciprocal);
  vec3 level = unit(cross(ray.direction, hit.normal + hit.edges[0] * 1e-3)) * query.footprint;
  hit.dx = allBarycentrics(level * alongRay, 0.0);
  hit.dy = allBarycentrics(cross(ray.direction, level) * alongRay, 0.0);
#endif
  return hit;
}

void main() {
  discardIdly();
  BsdfQuery query = readBsdfQuery(u_fragments, listIndex());
  Incidence ray = incidenceOf(query);
  Hit hit = locateRay(query, ray);
  Point point = describe(hit, hit.barycentrics);
  Surface s = evaluate(point);

  BsdfResult result;
  result.alpha = s.alpha;
  result.roughness = 1.0;
  result.body = result.top = noBranch();
  result.normal = s.normal;
  result.through = vec3(0.0);
  result.lift = max(dot(point.rounding, point.faceNormal), 0.0);
  result.bend = sqrt(point.normalSpread);
#ifdef UNLIT
  result.emission = s.color;
#else
  // A highlight is at least as wide as the spread of the normals in the footprint.
  if (ray.lightDensity == 0.0) ray.lightRadius = length(vec2(ray.lightRadius, min(result.bend, 0.2)));
#ifndef TRANSMISSION
  s.roughness = max(s.roughness, query.leastRoughness);
#endif
  s.clearcoatRoughness = max(s.clearcoatRoughness, query.leastRoughness);
  Brdf brdf = makeBrdf(s, 0.0);
  result.emission = s.emissive * brdf.underCoat + layered(brdf, brdf.diffuse * s.bakedLight, vec3(0.0), vec3(0.0));
  scatter(ray, brdf, s, result);
#endif
#ifdef MIRROR
  result.emission *= 1.0 - u_reflectivity;
  result.body = scaled(result.body, vec3(1.0 - u_reflectivity));
  result.top.direction = reflect(ray.direction, s.normal);
  result.top.weight = s.color * u_reflectivity;
  result.top.density = 0.0;
  result.top.event = EVENT_MIRRORED;
  result.top.light *= 1.0 - u_reflectivity;
  result.top.albedo = vec3(0.0);
#endif
#ifdef MULTIPLIES
  result.through = min(s.color, 1.0);
#endif

  bool passes = result.body.event >= EVENT_STRAIGHT;
#ifdef TRANSLUCENT
  passes = passes || dot(result.body.direction, s.normal) < 0.0;
#endif
  result.body.direction = onSideOf(result.body.direction, passes ? -point.faceNormal : point.faceNormal);
  result.top.direction = onSideOf(result.top.direction, point.faceNormal);
  writeResult(result);
}
