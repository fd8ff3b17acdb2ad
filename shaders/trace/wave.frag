// Answers one question for each ray that has met a surface: what the material does with it.
#include "common.glsl"
#include "locate.glsl"
#include "material.glsl"
#include "trace/records.glsl"
#include "trace/scatter.glsl"

Hit locateRay(Question question) {
  vec3 start;
  mat2x3 edges;
  Hit hit = readFace(question.draw, question.face, question.base, start, edges);
  hit.direction = question.direction;
  hit.weights = allWeights(question.barycentrics, 1.0);
#ifdef THIN
  hit.normal = -question.direction;
#else
  // The ray stands for a cone. One of its axes lies along the slope, where the footprint is longest.
  float reciprocal;
  mat2x3 alongRay = projectionAlong(question.direction, edges, reciprocal);
  vec3 level = unit(cross(question.direction, hit.normal + hit.edges[0] * 1e-3)) * question.footprint;
  hit.dx = allWeights(level * alongRay, 0.0);
  hit.dy = allWeights(cross(question.direction, level) * alongRay, 0.0);
#endif
  return hit;
}

void main() {
  if (u_lastFragment < 0) discard;  // never true; see BRIEF in shade.frag
  Question question = readQuestion();
  Hit hit = locateRay(question);
  Point point = describe(hit, hit.weights);
  Surface s = evaluate(point);

  Answer answer;
  answer.alpha = s.alpha;
  answer.roughness = 1.0;
  answer.body = answer.top = NO_BRANCH;
  answer.normal = s.normal;
  answer.through = vec3(0.0);
  answer.lift = max(dot(point.rounding, point.faceNormal), 0.0);
  answer.bend = sqrt(point.normalSpread);
#ifdef UNLIT
  answer.emission = s.color;
#else
  // A highlight is at least as wide as the spread of the normals in the footprint.
  if (question.lightDensity == 0.0) question.lightRadius = length(vec2(question.lightRadius, min(answer.bend, 0.2)));
#ifndef TRANSMISSION
  s.roughness = max(s.roughness, question.leastRoughness);
#endif
  s.clearcoatRoughness = max(s.clearcoatRoughness, question.leastRoughness);
  Brdf brdf = makeBrdf(s, 0.0);
  answer.emission = s.emissive * brdf.underCoat + layered(brdf, brdf.diffuse * s.bakedLight, vec3(0.0), vec3(0.0));
  scatter(question, brdf, s, answer);
#endif
#ifdef MIRROR
  answer.emission *= 1.0 - u_reflectivity;
  answer.body = scaled(answer.body, vec3(1.0 - u_reflectivity));
  answer.top = Branch(reflect(question.direction, s.normal), s.color * u_reflectivity, 0.0, MIRRORED,
                      answer.top.light * (1.0 - u_reflectivity), vec3(0.0));
#endif
#ifdef MULTIPLIES
  answer.through = min(s.color, 1.0);
#endif

  bool passes = answer.body.event >= STRAIGHT;
#ifdef TRANSLUCENT
  passes = passes || dot(answer.body.direction, s.normal) < 0.0;
#endif
  answer.body.direction = onSideOf(answer.body.direction, passes ? -point.faceNormal : point.faceNormal);
  answer.top.direction = onSideOf(answer.top.direction, point.faceNormal);
  writeAnswer(answer);
}
