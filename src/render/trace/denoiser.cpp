#include "render/trace/denoiser.h"

#include "base/stopwatch.h"

namespace limn {
namespace {

// The wider a step, the more a difference counts against the noise.
constexpr std::array<Denoiser::Pass, 9> passes = {
    {{1, 0.02F}, {2, 0.04F}, {3, 0.08F}, {5, 0.17F}, {8, 0.35F}, {11, 0.7F}, {13, 1.0F}, {1, 0.02F}, {1, 0.15F, true}}};
constexpr float normal_strictness = 8;  // for a matte surface
constexpr float plane_strictness = 8;
constexpr float paired_strictness = 1;
constexpr float paired_bend_share = 0.2F;  // what an even curve does to the light cancels in a pair, for the most part
constexpr int variance_radius = 2;
constexpr int border = 16;

/// Near exp(-x), and 0 from 4 on.
float falloff(float x) {
  const float left = 1 - 0.25F * std::min(x, 4.0F);
  return square(square(left));
}

float contrast_of(float red, float green, float blue) {
  return 0.3F * square(red) + 0.55F * square(green) + 0.15F * square(blue);
}

template <size_t count>
std::array<const float*, count> pointers_to(const std::array<std::vector<float>, count>& planes) {
  std::array<const float*, count> pointers{};
  std::ranges::transform(planes, pointers.begin(), [](const std::vector<float>& plane) { return plane.data(); });
  return pointers;
}

/// Of a signal's total, less what comes from the albedo, which multiplies a light of `grey`.
float variance_of(const Tally& tally, Signal signal, float grey) {
  const Sum& sum = tally[signal];
  const Sum& albedo = tally[group_of(signal)].albedo;
  const float between_halves = square(sum.imbalance - grey * albedo.imbalance);
  // Shade is added and taken back in parts, so its scatter means nothing.
  if (signal == Signal::Shade) return 4 * between_halves;
  return between_halves +
         0.15F * std::max(sum.scatter(tally.samples) - square(grey) * albedo.scatter(tally.samples), 0.0F);
}

void for_each_row(int rows, Team& team, const std::function<void(int)>& task) {
  constexpr int part = 8;
  team.run((rows + part - 1) / part, [&](size_t index) {
    for (int y = int(index) * part; y < std::min(int(index + 1) * part, rows); ++y) task(y);
  });
}

}  // namespace

size_t Denoiser::index(int x, int y) const { return size_t(y + border) * stride_ + size_t(x + border); }

void Denoiser::load_row(const Image<Tally>& tallies, Signal signal, int y) {
  for (int x = 0; x < size_.x; ++x) {
    const Tally& tally = tallies.at(x, y);
    const Guide& guide = tally[group_of(signal)];
    const size_t at = index(x, y);
    const float albedo = luminance(guide.albedo.total);
    const bool is_there = albedo > 1e-6F;
    vec4 value(0);
    if (is_there) {
      // A channel that the surface hardly reflects tells nothing of the light, which is then taken to be grey.
      const float grey = luminance(tally[signal].total) / albedo;
      const float floor = 0.01F * albedo;
      const Sum& sum = tally[signal];
      value = vec4((sum.total + floor * grey) / (guide.albedo.total + floor),
                   variance_of(tally, signal, grey) / square(albedo));
    }
    const float mean = is_there ? 1 / guide.weight : 0;
    for (int channel = 0; channel < 4; ++channel) next_[channel][at] = values_[channel][at] = value[channel];
    for (int axis = 0; axis < 3; ++axis) {
      normals_[axis][at] = guide.normal[axis] * mean;
      positions_[axis][at] = guide.position[axis] * mean;
    }
    strengths_[at] = is_there ? albedo / float(tally.samples) : 0;
    sharpnesses_[at] = normal_strictness / std::max(square(guide.roughness * mean), 0.02F);
  }
}

/// One pixel's two halves say little of its variance, so it takes the mean around it.
void Denoiser::spread_variance(int y) {
  for (int x = 0; x < size_.x; x += run) {
    Run sums{};
    Run weights{};
    for (int dy = -variance_radius; dy <= variance_radius; ++dy) {
      for (int dx = -variance_radius; dx <= variance_radius; ++dx) {
        const float* strengths = &strengths_[index(x + dx, y + dy)];
        const float* variances = &next_[3][index(x + dx, y + dy)];
        const auto nearness = float((variance_radius + 1 - std::abs(dx)) * (variance_radius + 1 - std::abs(dy)));
        for (int i = 0; i < run; ++i) {
          sums[i] += nearness * strengths[i] * variances[i];
          weights[i] += nearness * strengths[i];
        }
      }
    }
    float* out = &values_[3][index(x, y)];
    for (int i = 0; i < run; ++i) out[i] = std::max(out[i], sums[i] / (weights[i] + 1e-20F));
  }
}

[[gnu::target_clones("avx2", "default")]] Denoiser::Likeness Denoiser::compare(size_t first, size_t other,
                                                                               const Pass& pass) const {
  const auto [red, green, blue, variance] = pointers_to(values_);
  const auto [nx, ny, nz] = pointers_to(normals_);
  const auto [px, py, pz] = pointers_to(positions_);
  const float* strength = strengths_.data();
  const float* sharpness = sharpnesses_.data();
  const float strictness = pass.strictness;
  const float mending = pass.mends ? 1 : 0;
  Likeness likeness;
  for (size_t i = 0; i < run; ++i) {
    const size_t p = first + i;
    const size_t q = other + i;
    const float contrast = contrast_of(red[q] - red[p], green[q] - green[p], blue[q] - blue[p]);
    const float turn = square(nx[q] - nx[p]) + square(ny[q] - ny[p]) + square(nz[q] - nz[p]);
    const std::array apart = {px[q] - px[p], py[q] - py[p], pz[q] - pz[p]};
    const float rise = apart[0] * (nx[p] + nx[q]) + apart[1] * (ny[p] + ny[q]) + apart[2] * (nz[p] + nz[q]);
    const float slope = square(0.5F * rise) / (square(apart[0]) + square(apart[1]) + square(apart[2]) + 1e-30F);
    const float noise = variance[p] + variance[q] + 1e-30F;
    const float precision = 1 / noise;
    // A change of shape matters as far as the change of light that it may cause stands out from the noise.
    const float level = square(red[p] + green[p] + blue[p] + red[q] + green[q] + blue[q]) / 36;
    const float clarity = (1 - mending) * level / (level + 30 * noise);
    const float bend = clarity * turn * (sharpness[p] + sharpness[q]);
    const float step = clarity * plane_strictness * slope;
    // A faint pixel's light is ill measured. One without noise is left alone.
    const float trust = strength[q] / (strength[q] + 0.1F * strength[p] + 1e-30F) * (variance[p] > 0 ? 1.0F : 0.0F);
    const float need = 1 + mending * (square(variance[p] * precision) - 1);
    likeness.most[i] = trust * need;
    likeness.weight[i] = trust * need * falloff(strictness * contrast * precision + bend + step);
    likeness.distance_in_pair[i] = paired_bend_share * bend + step;
  }
  return likeness;
}

[[gnu::target_clones("avx2", "default")]] void Denoiser::filter_row(int y, const Pass& pass) {
  const std::array<const float*, 4> planes = pointers_to(values_);
  const auto [red, green, blue, variance] = planes;
  const float strictness = paired_strictness * pass.strictness;
  for (size_t first = index(0, y); first < index(size_.x, y); first += run) {
    std::array<Run, 4> changes{};
    Run given{};
    Run squares{};
    const bool is_noisy = std::any_of(variance + first, variance + first + run, [](float value) { return value > 0; });
    for (const ivec2 offset : {ivec2(1, 0), {0, 1}, {1, 1}, {-1, 1}}) {
      if (!is_noisy) break;
      const float kernel = offset.x != 0 && offset.y != 0 ? 0.09F : 0.12F;
      const ptrdiff_t stride = (offset.y * ptrdiff_t(stride_) + offset.x) * pass.step;
      const Likeness ahead = compare(first, first + stride, pass);
      const Likeness behind = compare(first, first - stride, pass);
      for (size_t i = 0; i < run; ++i) {
        const size_t p = first + i;
        const size_t a = p + stride;
        const size_t b = p - stride;
        // On an even slope of light, two opposite pixels differ from this one but their mean does not.
        const float contrast = contrast_of(red[a] + red[b] - 2 * red[p], green[a] + green[b] - 2 * green[p],
                                           blue[a] + blue[b] - 2 * blue[p]);
        const float noise = variance[p] + 0.25F * (variance[a] + variance[b]) + 1e-30F;
        const float distance =
            strictness * contrast / noise + std::max(ahead.distance_in_pair[i], behind.distance_in_pair[i]);
        const float paired = std::min(ahead.most[i], behind.most[i]) * falloff(distance);
        const float from_a = kernel * std::max(ahead.weight[i], paired);
        const float from_b = kernel * std::max(behind.weight[i], paired);
        for (int channel = 0; channel < 4; ++channel) {
          const float* plane = planes[channel];
          changes[channel][i] += from_a * (plane[a] - plane[p]) + from_b * (plane[b] - plane[p]);
        }
        given[i] += from_a + from_b;
        squares[i] += square(from_a) + square(from_b);
      }
    }
    for (int channel = 0; channel < 4; ++channel) {
      for (size_t i = 0; i < run; ++i) next_[channel][first + i] = values_[channel][first + i] + changes[channel][i];
    }
    // Independent pixels would leave the square of this, but earlier passes have mixed them.
    for (size_t i = 0; i < run; ++i) next_[3][first + i] *= std::sqrt(squares[i] + square(1 - given[i]));
  }
}

/// The pixel's light, moved by up to `most` into the range of its neighbours. That ends what is left of a firefly.
vec3 Denoiser::despeckled(int x, int y, float most) const {
  const auto light_at = [&](size_t at) { return vec3(values_[0][at], values_[1][at], values_[2][at]); };
  const vec3 own = light_at(index(x, y));
  if (most == 0) return own;
  vec3 low(std::numeric_limits<float>::infinity());
  vec3 high = -low;
  for (const ivec2 offset : {ivec2(-1, -1), {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}}) {
    const size_t at = index(x + offset.x, y + offset.y);
    if (strengths_[at] == 0) continue;
    low = glm::min(low, light_at(at));
    high = glm::max(high, light_at(at));
  }
  return low.x > high.x ? own : glm::clamp(glm::clamp(own, low, high), own - most, own + most);
}

void Denoiser::add_filtered(const Image<Tally>& tallies, Signal signal, float strictness, Team& team,
                            Image<vec3>& sum) {
  const Stopwatch stopwatch("denoise");
  if (std::ranges::all_of(tallies.pixels, [&](const Tally& tally) { return tally[signal].total == vec3(0); })) return;
  if (std::exchange(size_, tallies.size) != tallies.size) {
    stride_ = size_t(size_.x) + 2 * size_t{border} + run;
    const std::vector<float> zeros(stride_ * size_t(size_.y + 2 * border));
    for (Values* planes : {&values_, &next_}) planes->fill(zeros);
    for (auto* planes : {&normals_, &positions_}) planes->fill(zeros);
    strengths_ = sharpnesses_ = zeros;
  }
  for_each_row(size_.y, team, [&](int y) { load_row(tallies, signal, y); });
  for_each_row(size_.y, team, [&](int y) { spread_variance(y); });
  first_variances_ = values_[3];
  if (signal == direct_signal(group_of(signal)) && signal != Signal::Shade)
    strictness *= 3;  // it has the sharp shadows
  for (const Pass& pass : passes) {
    for_each_row(size_.y, team, [&](int y) { filter_row(y, {pass.step, pass.strictness * strictness, pass.mends}); });
    std::swap(values_, next_);
  }
  for_each_row(size_.y, team, [&](int y) {
    for (int x = 0; x < size_.x; ++x) {
      const size_t at = index(x, y);
      if (strengths_[at] == 0) continue;
      const Tally& tally = tallies.at(x, y);
      const vec3& albedo = tally[group_of(signal)].albedo.total;
      const vec3 light = despeckled(x, y, 4 * std::sqrt(first_variances_[at]));
      sum.at(x, y) += light * albedo / float(tally.samples);
    }
  });
}

}  // namespace limn
