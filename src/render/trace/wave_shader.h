#pragma once

#include "image/radiance.h"
#include "render/draw_list.h"
#include "render/octahedral.h"

// The records here are read and written by shaders/trace/records.glsl. Directions are octahedral, and colours RGB9E5.
namespace limn {

/// A ray that has met a surface, with a direction towards a light.
struct Question {
  uint32_t draw = 0;
  uint32_t face = 0;  // in the mesh pool
  uint32_t base = 0;
  float eta = 1;  // the index of refraction beyond a solid's surface, over that on the ray's side
  vec2 barycentrics{0};
  float footprint = 0;  // the width of the ray's cone
  float least_roughness = 0;
  uint32_t direction = 0;
  uint32_t light = 0;
  float light_density = 0;   // for a unit of solid angle; 0 for a light that no ray can meet
  float light_radius = 0;    // in radians, of such a light
  uint32_t body_random = 0;  // two fractions of 16 bits
  uint32_t top_random = 0;
  float choice = 0;
  uint32_t sees_through = 0;  // whether glass shows lamps behind it; else a shadow ray has brought their light
};
static_assert(sizeof(Question) == 64);

enum class Event : uint8_t { Diffuse, Glossy, Mirrored, Straight, Refracted, Frosted };

/// Some of a material's lobes.
struct Branch {
  vec3 weight;  // of the ray that was sampled from them
  vec3 light;   // what they reflect of the light, less the share that their own ray accounts for
  vec3 albedo;  // of those that are not sharp
  uint32_t direction;
  float density;  // 0 if the light's sample could not have found this ray
  Event event;
};

/// What the material does with a question's ray. It reads the shader's outputs in place.
class Answer {
 public:
  Answer(const uvec4* first, size_t stride) : words_(first), stride_(stride) {}

  [[nodiscard]] vec3 emission() const { return std::bit_cast<vec3>(uvec3(texel(0))); }
  [[nodiscard]] float alpha() const { return float(texel(0).w & 0xffff) * (1.0F / 65535); }
  /// Of the top branch.
  [[nodiscard]] float roughness() const { return float(texel(0).w >> 16 & 0xff) * (1.0F / 255); }
  /// The body is 0. The top, 1, is the outermost reflection.
  [[nodiscard]] Branch branch(int index) const {
    const uvec4& words = texel(1 + index);
    return {.weight = unpack_rgb9e5(words.y),
            .light = unpack_rgb9e5(words.z),
            .albedo = unpack_rgb9e5(words.w),
            .direction = words.x,
            .density = short_float(texel(3).z, index),
            .event = Event(texel(0).w >> (24 + 4 * index) & 15)};
  }
  [[nodiscard]] vec3 normal() const { return from_octahedral(texel(3).x); }
  /// The share of light that goes straight through where the surface is there.
  [[nodiscard]] vec3 through() const { return unpack_rgb9e5(texel(3).y); }
  /// How far above the flat face the smooth surface lies.
  [[nodiscard]] float lift() const { return short_float(texel(3).w, 0); }
  /// How far the normal turns across the footprint, in radians.
  [[nodiscard]] float bend() const { return short_float(texel(3).w, 1); }

 private:
  static float short_float(uint32_t word, int half) {
    return std::bit_cast<float>(half == 0 ? word << 16 : word & 0xffff0000);
  }
  [[nodiscard]] const uvec4& texel(int output) const { return words_[output * stride_]; }

  const uvec4* words_;
  size_t stride_;
};

/// Runs the materials over a wave of questions, packed by batch.
class WaveShader {
 public:
  /// Makes room for so many questions of each batch, and returns the first slot of each.
  std::vector<uint32_t> begin(const std::vector<uint32_t>& counts);
  /// Different threads may fill different slots.
  Question& question(uint32_t slot) { return questions_[slot]; }
  void run(Gpu& gpu, const DrawList& list);
  [[nodiscard]] Answer answer(uint32_t slot) const { return {&answers_[slot], slots_}; }

 private:
  std::vector<uint32_t> counts_;
  size_t slots_ = 0;
  std::vector<Question> questions_;
  std::vector<uvec4> answers_;  // output after output
  gl::Table table_{GL_RGBA32UI};
  gl::Target target_;
};

}  // namespace limn
