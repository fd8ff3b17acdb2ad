#include "render/film/tonemap.h"

#include <glm/exponential.hpp>

namespace limn {

// Troy Sobotka's AgX in Rec. 2020, with Benjamin Wrensch's polynomial for its curve.
vec3 tonemap_agx(const vec3& color) {
  static const mat3 inwards = mat3(0.856627153, 0.137318973, 0.111898213, 0.095121241, 0.761241991, 0.076799419,
                                   0.048251606, 0.101439036, 0.811302368) *
                              mat3(0.6274, 0.0691, 0.0164, 0.3293, 0.9195, 0.0880, 0.0433, 0.0113, 0.8956);
  static const mat3 outset(1.127100582, -0.141329763, -0.141329763, -0.110606643, 1.157823702, -0.110606643,
                           -0.016493939, -0.016493939, 1.251936407);
  static const mat3 to_rec709(1.6605, -0.1246, -0.0182, -0.5876, 1.1329, -0.1006, -0.0728, -0.0083, 1.1187);
  constexpr float darkest = -12.47393F;  // 10 stops below a grey of 0.18, and 6.5 above it
  constexpr float brightest = 4.026069F;
  const vec3 x =
      glm::clamp((glm::log2(glm::max(inwards * color, 1e-10F)) - darkest) / (brightest - darkest), 0.0F, 1.0F);
  const vec3 curve = (((((15.5F * x - 40.14F) * x + 31.96F) * x - 6.868F) * x + 0.4298F) * x + 0.1191F) * x - 0.00232F;
  return glm::clamp(to_rec709 * glm::pow(glm::max(outset * curve, 0.0F), vec3(2.2F)), 0.0F, 1.0F);
}

// Stephen Hill's fit of the ACES transforms, brightened as three.js does.
vec3 tonemap_aces(const vec3& color) {
  static const mat3 inwards(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
  static const mat3 outwards(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
  const vec3 v = inwards * color / 0.6F;
  const vec3 fitted = (v * (v + 0.0245786F) - 0.000090537F) / (v * (0.983729F * v + 0.4329510F) + 0.238081F);
  return glm::clamp(outwards * fitted, 0.0F, 1.0F);
}

void tonemap(ToneMap kind, float exposure, std::span<const vec4> radiances, vec4* colors) {
  const auto apply = [&](ToneMap curve) {
    for (size_t i = 0; i < radiances.size(); ++i)
      colors[i] = vec4(tonemap(curve, vec3(radiances[i]) * exposure), radiances[i].a);
  };
  kind == ToneMap::Neutral ? apply(ToneMap::Neutral) : apply(kind);
}

}  // namespace limn
