#include "render/trace/camera_samples.h"

namespace limn {
namespace {

/// The view from one point of the lens, through one point of each pixel's filter.
View jittered(View view, const Sample& sample) {
  view.centre += sample.pixel_offset();
  if (view.orthographic || view.focus <= 0) return view;
  const dvec2 offset = sample.in_disc(Sample::Use::Lens) * view.aperture / 2.0;
  view.eye += view.axes[0] * offset.x - view.axes[1] * offset.y;
  view.centre += view.focal * offset / view.focus;
  return view;
}

double nanometres(const Sample& sample) { return glm::mix(420.0, 660.0, sample.in_square(Sample::Use::Wavelength).x); }

dvec3 response(double wavelength) {
  const dvec3 offset = (wavelength - dvec3(610, 545, 455)) / dvec3(32, 34, 26);
  return glm::exp(-0.5 * offset * offset);
}

/// Each half of a round adds up to white, so that glass has no cast and no noise where all wavelengths see the same.
vec3 spectrum_of(const Sample& sample) {
  dvec3 sum(0);
  int count = 0;
  for (Sample other = {sample.index % 2, sample.count, sample.round}; other.index < other.count; other.index += 2) {
    sum += response(nanometres(other));
    ++count;
  }
  return response(nanometres(sample)) * double(count) / sum;
}

}  // namespace

CameraSample camera_sample(const View& view, const Sample& sample, const dvec3& origin, float footprint) {
  const Frustum frustum(jittered(view, sample), view.whole(), {0.5, 1});
  const auto pixel = float(footprint / view.focal.y);
  // Cauchy's equation, as KHR_materials_dispersion gives it.
  const double shift = (523'655 / square(nanometres(sample)) - 1.5168) / 20;
  return {.sample = sample,
          .origins = frustum.ray_origins(),
          .directions = frustum.ray_directions(),
          .eye = frustum.view().eye - origin,
          .forward = -view.axes[2],
          .near = float(view.near),
          .far = float(view.far),
          .width = view.orthographic ? pixel : pixel * float(view.near),
          .spread = view.orthographic ? 0 : pixel,
          .index_shift = float(shift),
          .spectrum = spectrum_of(sample)};
}

}  // namespace limn
