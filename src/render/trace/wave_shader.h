#pragma once

#include "image/radiance.h"
#include "render/raster/draw_list.h"
#include "render/resources/octahedral.h"

// In these records, directions are octahedral and colours RGB9E5.
namespace limn {

/// A ray that has met a surface, with a direction towards a light.
struct alignas(16) BsdfQuery {  // shared with GLSL
  uint32_t draw = 0;
  uint32_t face = 0;  // in the mesh pool
  float eta = 1;      // the index of refraction beyond a solid's surface, over that on the ray's side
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

enum class Event : uint8_t {  // shared with GLSL
  Diffuse,
  Glossy,
  Mirrored,
  Straight,
  Refracted,
  Frosted,
};

/// A Branch as the shader writes it, less its density and its event.
struct PackedBranch {  // shared with GLSL
  uint32_t direction;
  uint32_t weight;
  uint32_t light;
  uint32_t albedo;
};

/// BsdfResult describes these. A short float is the upper half of a float.
struct PackedResult {  // shared with GLSL
  vec3 emission;
  uint16_t alpha;  // these two are fractions
  uint8_t roughness;
  uint8_t events;  // the body's, plus 16 times the top's
  PackedBranch body;
  PackedBranch top;
  uint32_t normal;
  uint32_t through;
  uint16_t body_density;  // these four are short floats
  uint16_t top_density;
  uint16_t lift;
  uint16_t bend;
};

/// Some of a material's lobes.
struct Branch {
  vec3 weight;  // of the ray that was sampled from them
  vec3 light;   // what they reflect of the light, less the share that their own ray accounts for
  vec3 albedo;  // of those that are not sharp
  uint32_t direction;
  float density;  // 0 if the light's sample could not have found this ray
  Event event;
};

/// What the material does with a query's ray.
class BsdfResult {
 public:
  explicit BsdfResult(const PackedResult& packed) : packed_(packed) {}

  [[nodiscard]] vec3 emission() const { return packed_.emission; }
  [[nodiscard]] float alpha() const { return float(packed_.alpha) * (1.0F / 65535); }
  /// Of the top branch.
  [[nodiscard]] float roughness() const { return float(packed_.roughness) * (1.0F / 255); }
  /// The body is 0. The top, 1, is the outermost reflection.
  [[nodiscard]] Branch branch(int index) const {
    const PackedBranch& branch = index == 0 ? packed_.body : packed_.top;
    return {.weight = unpack_rgb9e5(branch.weight),
            .light = unpack_rgb9e5(branch.light),
            .albedo = unpack_rgb9e5(branch.albedo),
            .direction = branch.direction,
            .density = widened(index == 0 ? packed_.body_density : packed_.top_density),
            .event = Event(packed_.events >> 4 * index & 15)};
  }
  [[nodiscard]] vec3 normal() const { return from_octahedral(packed_.normal); }
  /// The share of light that goes straight through where the surface is there.
  [[nodiscard]] vec3 through() const { return unpack_rgb9e5(packed_.through); }
  /// How far above the flat face the smooth surface lies.
  [[nodiscard]] float lift() const { return widened(packed_.lift); }
  /// How far the normal turns across the footprint, in radians.
  [[nodiscard]] float bend() const { return widened(packed_.bend); }

 private:
  static float widened(uint16_t short_float) { return std::bit_cast<float>(uint32_t{short_float} << 16); }

  PackedResult packed_;
};

/// Runs the materials over a wave of queries, packed by batch.
class WaveShader {
 public:
  explicit WaveShader(Gpu& gpu) : gpu_(gpu) {}

  /// Makes room for so many queries of each batch, and returns the first slot of each.
  std::vector<uint32_t> begin(const std::vector<uint32_t>& counts);
  /// Different threads may fill different slots.
  BsdfQuery& query(uint32_t slot) { return queries_[slot]; }
  void run(const DrawList& list);
  [[nodiscard]] BsdfResult result(uint32_t slot) const {
    const uvec4* first = &results_[slot];
    return BsdfResult(
        std::bit_cast<PackedResult>(std::array{first[0], first[slots_], first[2 * slots_], first[3 * slots_]}));
  }

 private:
  [[nodiscard]] uint32_t rows_for(uint32_t count) const {
    return (count + gpu_.profile.list_width - 1) / gpu_.profile.list_width;
  }

  Gpu& gpu_;
  std::vector<uint32_t> counts_;
  size_t slots_ = 0;
  std::vector<BsdfQuery> queries_;
  std::vector<uvec4> results_;  // output after output
  gl::BufferTexture table_{GL_RGBA32UI};
  gl::Target target_;
};

}  // namespace limn
