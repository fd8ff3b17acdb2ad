// Unpacks and packs the records of render/trace/wave_shader.h, which describes each field.
#include "records/BsdfQuery.glsl"
#include "records/Event.glsl"
#include "records/PackedResult.glsl"
#include "resources/vertex.glsl"
#include "shade/fragment_list.glsl"

// A query with its directions and random numbers unpacked.
struct Incidence {
  float eta;
  vec3 direction;
  vec3 light;
  float lightDensity;
  float lightRadius;
  vec2 bodyRandom;
  vec2 topRandom;
  float choice;
  bool seesThrough;
};

struct Branch {
  vec3 direction;
  vec3 weight;
  float density;
  uint event;
  vec3 light;
  vec3 albedo;
};

struct BsdfResult {
  vec3 emission;
  float alpha;
  float roughness;
  Branch body;
  Branch top;
  vec3 normal;
  vec3 through;
  float lift;
  float bend;
};

layout(location = 0) out uvec4 o_result[4];

vec2 fromFractions(uint word) { return (vec2(int(word & 0xffffu), int(word >> 16)) + 0.5) OVER(65536.0); }

Incidence incidenceOf(BsdfQuery query) {
  Incidence incidence;
  incidence.eta = query.eta;
  incidence.direction = fromOctahedral(query.direction);
  incidence.light = fromOctahedral(query.light);
  incidence.lightDensity = query.lightDensity;
  incidence.lightRadius = query.lightRadius;
  incidence.bodyRandom = fromFractions(query.bodyRandom);
  incidence.topRandom = fromFractions(query.topRandom);
  incidence.choice = query.choice;
  incidence.seesThrough = query.seesThrough != 0u;
  return incidence;
}

// What is negative or not a number becomes 0.
vec3 bounded(vec3 color, float most) { return mix(vec3(0.0), min(color, most), greaterThan(color, vec3(0.0))); }

uint toOctahedral(vec3 v) {
  vec2 e = v.xy OVER(max(abs(v.x) + abs(v.y) + abs(v.z), 1e-20));
  if (v.z < 0.0) e = (1.0 - abs(e.yx)) * mix(vec2(1.0), vec2(-1.0), lessThan(e, vec2(0.0)));
  ivec2 words = ivec2(floor(e * 32767.0 + 0.5));
  return uint(words.x & 0xffff | words.y << 16);
}

// As pack_rgb9e5 in image/radiance.h.
uint toRgb9e5(vec3 color) {
  color = bounded(color, 65408.0);
  int exponent = max((floatBitsToInt(largest(color)) + (1 << 14) >> 23) - 111, 0);
  ivec3 mantissas = ivec3(color * intBitsToFloat(151 - exponent << 23) + 0.5);
  return uint(exponent << 27 | mantissas.b << 18 | mantissas.g << 9 | mantissas.r);
}

uint toShortFloat(float value) { return floatBitsToUint(value) + 0x8000u >> 16; }

PackedBranch toPackedBranch(Branch branch) {
  PackedBranch record;
  record.direction = toOctahedral(branch.direction);
  record.weight = toRgb9e5(branch.weight);
  record.light = toRgb9e5(branch.light);
  record.albedo = toRgb9e5(branch.albedo);
  return record;
}

void writeResult(BsdfResult result) {
  PackedResult record;
  record.emission = bounded(result.emission, 1e12);
  record.alpha = uint(int(result.alpha * 65535.0 + 0.5));
  record.roughness = uint(int(result.roughness * 255.0 + 0.5));
  record.events = result.body.event | result.top.event << 4;
  record.body = toPackedBranch(result.body);
  record.top = toPackedBranch(result.top);
  record.normal = toOctahedral(result.normal);
  record.through = toRgb9e5(result.through);
  record.bodyDensity = toShortFloat(result.body.density);
  record.topDensity = toShortFloat(result.top.density);
  record.lift = toShortFloat(result.lift);
  record.bend = toShortFloat(result.bend);
  o_result[0] = packPackedResult(record, 0);
  o_result[1] = packPackedResult(record, 1);
  o_result[2] = packPackedResult(record, 2);
  o_result[3] = packPackedResult(record, 3);
}
