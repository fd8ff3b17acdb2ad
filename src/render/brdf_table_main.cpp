// Runs at build time. Integrates the lobes of shaders/lobes.glsl into the table that shaders/brdf.glsl reads.
#include <fstream>

#include "base/maths.h"
#include "render/brdf_table.h"

namespace glsl {
using glm::mix;
using std::exp;
using std::max;
using std::min;
using std::pow;
using std::sqrt;
#define float double  // NOLINT: GLSL's literals are C++'s doubles
#include "../../shaders/lobes.glsl"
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

dvec4 entry(double cosine, double roughness) {
  const dvec3 view(std::sqrt(1 - square(cosine)), 0, cosine);
  const double alpha = std::max(square(roughness), 1e-6);
  const double sheen_alpha = glsl::sheenAlpha(roughness);
  dvec4 sum(0);
  dvec3 mean(0);
  over_unit_square([&](double share, double angle) {
    const dvec3 halfway = visible_normal(view, alpha, share, angle);
    const dvec3 light = glm::reflect(-view, halfway);
    if (light.z > 0) {
      const double over_masking = cosine + std::sqrt(square(alpha) + (1 - square(alpha)) * square(cosine));
      const double weight = 2 * glsl::V_Smith(cosine, light.z, alpha) * light.z * over_masking;
      const double grazing = glsl::schlickWeight(glm::dot(view, halfway));
      sum += dvec4(1 - grazing, grazing, 0, 0) * weight;
      mean += light * weight;
    }
    const double ring = std::sqrt(1 - square(share));
    const dvec3 even(ring * std::cos(angle), ring * std::sin(angle), share);
    sum.z += 2 * pi * share * glsl::D_Charlie(glm::normalize(view + even).z, sheen_alpha) * glsl::V_Charlie(cosine, share, sheen_alpha);
  });
  sum /= steps * steps;
  const double lean = -mean.x / mean.z;
  return {sum.x, sum.y, std::min(sum.z, 1.0), std::clamp(lean / (view.x + lean * (1 - cosine)), 0.0, 1.0)};
}

}  // namespace
}  // namespace limn

int main(int count, char** arguments) {
  if (count != 2) return 1;
  std::ofstream out(arguments[1]);
  constexpr int last = limn::brdf_table_side - 1;
  for (int y = 0; y <= last; ++y) {
    for (int x = 0; x <= last; ++x) {
      const limn::dvec4 entry = limn::entry(std::clamp(limn::square(double(x) / last), 1e-3, 0.9999), double(y) / last);
      out << std::fixed << entry.x << "F," << entry.y << "F," << entry.z << "F," << entry.w << "F,\n";
    }
  }
  return out.flush() ? 0 : 1;
}
