// Runs at build time. Integrates the lobes of shaders/shade/lobes.glsl into the table that shaders/shade/brdf.glsl
// reads.
#include <fstream>
#include <vector>

#include "base/maths.h"
#include "render/resources/brdf_table.h"

namespace glsl {
using glm::mix;
using std::exp;
using std::max;
using std::min;
using std::pow;
using std::sqrt;
#define float double  // NOLINT: GLSL's literals are C++'s doubles
#include "../../../shaders/shade/lobes.glsl"
#undef float
}  // namespace glsl

namespace limn {
namespace {

constexpr int steps = 96;

template <class Visit>
void over_unit_square(const Visit& visit) {
  for (int i = 0; i < steps; ++i) {
    for (int j = 0; j < steps; ++j) visit((i + 0.5) / steps, pi * (j + 0.5) / steps);  // the lobes are symmetric
  }
}

/// A microfacet normal in proportion to how much of it is seen (Dupuy and Benyoub 2023).
dvec3 visible_normal(const dvec3& view, double alpha, double share, double angle) {
  const dvec3 stretch(alpha, alpha, 1);
  const dvec3 stretched = glm::normalize(view * stretch);
  const double z = share * (1 + stretched.z) - stretched.z;
  const double ring = std::sqrt(1 - z * z);
  return glm::normalize((dvec3(ring * std::cos(angle), ring * std::sin(angle), z) + stretched) * stretch);
}

/// GGX's terms, and sheen's.
std::pair<dvec4, dvec4> entry(double cosine, double roughness) {
  const dvec3 view(std::sqrt(1 - square(cosine)), 0, cosine);
  const double alpha = std::max(square(roughness), 1e-6);
  const double sheen_alpha = glsl::sheenAlpha(roughness);
  dvec2 albedo(0);
  glm::dmat2x3 means(0);
  dvec3 sheen(0);
  over_unit_square([&](double share, double angle) {
    const dvec3 halfway = visible_normal(view, alpha, share, angle);
    const dvec3 light = glm::reflect(-view, halfway);
    if (light.z > 0) {
      const double over_masking = cosine + std::sqrt(square(alpha) + (1 - square(alpha)) * square(cosine));
      const double weight = 2 * glsl::V_Smith(cosine, light.z, alpha) * light.z * over_masking;
      const double grazing = glsl::schlickWeight(glm::dot(view, halfway));
      albedo += dvec2(1 - grazing, grazing) * weight;
      means += glm::dmat2x3(light * (1 - grazing), light * grazing) * weight;
    }
    const double ring = std::sqrt(1 - square(share));
    const dvec3 even(ring * std::cos(angle), ring * std::sin(angle), share);
    sheen += dvec3(1, share, std::cos(angle)) * 2.0 * pi * share *
             glsl::D_Charlie(glm::normalize(view + even).z, sheen_alpha) * glsl::V_Charlie(cosine, share, sheen_alpha);
  });
  const auto lean = [&](const dvec3& mean) {
    const double slope = -mean.x / std::max(mean.z, 1e-300);
    return std::clamp(slope / (view.x + slope * (1 - cosine)), 0.0, 1.0);
  };
  return {dvec4(albedo / double(steps * steps), lean(means[0]), lean(means[1])),
          dvec4(std::min(sheen.x / (steps * steps), 1.0), dvec2(sheen.y, sheen.z) / std::max(sheen.x, 1e-300), 0)};
}

}  // namespace
}  // namespace limn

int main(int count, char** arguments) {
  if (count != 2) return 1;
  std::ofstream out(arguments[1]);
  constexpr int last = limn::brdf_table_side - 1;
  for (int y = 0; y <= last; ++y) {
    std::vector<limn::dvec4> row(size_t{2} * limn::brdf_table_side);
    for (int x = 0; x <= last; ++x) {
      const auto [ggx, sheen] = limn::entry(std::clamp(limn::square(double(x) / last), 1e-3, 0.9999), double(y) / last);
      row[x] = ggx;
      row[x + limn::brdf_table_side] = sheen;
    }
    for (const limn::dvec4& texel : row)
      out << std::fixed << texel.x << "F," << texel.y << "F," << texel.z << "F," << texel.w << "F,\n";
  }
  return out.flush() ? 0 : 1;
}
