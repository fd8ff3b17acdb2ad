// The records of render/trace/wave_shader.h, which describes each field.
#include "fragment_list.glsl"
#include "vertex.glsl"

struct Question {
  uint draw;
  uint face;
  uint base;
  float eta;
  vec2 barycentrics;
  float footprint;
  float leastRoughness;
  vec3 direction;
  vec3 light;
  float lightDensity;
  float lightRadius;
  vec2 bodyRandom;
  vec2 topRandom;
  float choice;
  bool seesThrough;
};

const uint DIFFUSE = 0u;
const uint GLOSSY = 1u;
const uint MIRRORED = 2u;
const uint STRAIGHT = 3u;
const uint REFRACTED = 4u;
const uint FROSTED = 5u;

struct Branch {
  vec3 direction;
  vec3 weight;
  float density;
  uint event;
  vec3 light;
  vec3 albedo;
};

struct Answer {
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

layout(location = 0) out uvec4 o_answer[4];

vec2 fromFractions(uint word) { return (vec2(int(word & 0xffffu), int(word >> 16)) + 0.5) OVER(65536.0); }

Question readQuestion() {
  int at = 4 * listIndex();
  uvec4 face = texelFetch(u_fragments, at);
  vec4 place = uintBitsToFloat(texelFetch(u_fragments, at + 1));
  uvec4 rays = texelFetch(u_fragments, at + 2);
  uvec4 random = texelFetch(u_fragments, at + 3);
  Question question;
  question.draw = face.x;
  question.face = face.y;
  question.base = face.z;
  question.eta = uintBitsToFloat(face.w);
  question.barycentrics = place.xy;
  question.footprint = place.z;
  question.leastRoughness = place.w;
  question.direction = fromOctahedral(rays.x);
  question.light = fromOctahedral(rays.y);
  question.lightDensity = uintBitsToFloat(rays.z);
  question.lightRadius = uintBitsToFloat(rays.w);
  question.bodyRandom = fromFractions(random.x);
  question.topRandom = fromFractions(random.y);
  question.choice = uintBitsToFloat(random.z);
  question.seesThrough = random.w != 0u;
  return question;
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

// The upper halves of two floats.
uint toShortFloats(float first, float second) {
  return floatBitsToUint(first) + 0x8000u >> 16 | floatBitsToUint(second) + 0x8000u & 0xffff0000u;
}

uvec4 packBranch(Branch branch) {
  return uvec4(toOctahedral(branch.direction), toRgb9e5(branch.weight), toRgb9e5(branch.light), toRgb9e5(branch.albedo));
}

void writeAnswer(Answer answer) {
  uint small = uint(int(answer.alpha * 65535.0 + 0.5) | int(answer.roughness * 255.0 + 0.5) << 16);
  small |= answer.body.event << 24 | answer.top.event << 28;
  o_answer[0] = uvec4(floatBitsToUint(bounded(answer.emission, 1e12)), small);
  o_answer[1] = packBranch(answer.body);
  o_answer[2] = packBranch(answer.top);
  o_answer[3] = uvec4(toOctahedral(answer.normal), toRgb9e5(answer.through),
                      toShortFloats(answer.body.density, answer.top.density), toShortFloats(answer.lift, answer.bend));
}
