#include "render/shade/fog.h"

namespace limn {
namespace {

using std::exp;
double saturate(double x) { return std::clamp(x, 0.0, 1.0); }
#include "../../../shaders/shade/fog.glsl"

}  // namespace

FogTerms::FogTerms(const Fog& fog) {
  if (fog.type == FogType::Exponential) {
    density = fog.density;
  } else {
    start = fog.near;
    inverse_depth = 1 / std::max(fog.far - fog.near, 1e-20F);
  }
}

float FogTerms::share(float distance) const { return fogShare(distance, start, inverse_depth, density); }

}  // namespace limn
