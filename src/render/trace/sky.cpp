#include "render/trace/sky.h"

#include "render/trace/distribution.h"
#include "render/trace/sampling.h"

namespace limn {
namespace {

constexpr auto half_turn = float(pi);

/// As halfTurns in shaders/environment.glsl, so that a mirror and the background agree.
float half_turns(float y, float x) {
  const float ratio = std::min(y, std::abs(x)) / std::max(std::max(y, std::abs(x)), 1e-20F);
  const float s = ratio * ratio;
  const float small = ratio * (0.318267F + s * (-0.105138F + s * (0.057341F + s * (-0.027099F + s * 0.006632F))));
  const float angle = y > std::abs(x) ? 0.5F - small : small;
  return x < 0 ? 1 - angle : angle;
}

Image<uint32_t> within_width(Image<uint32_t> texels, int width) {
  while (texels.size.x > width) {
    texels = halved(texels, [](auto... four) { return pack_rgb9e5((unpack_rgb9e5(four) + ...) / 4.0F); });
  }
  return texels;
}

/// The mean of each texel as bilinear filtering spreads it.
Image<float> spread_luminance(const Image<uint32_t>& texels) {
  Image<float> image(texels.size);
  std::ranges::transform(texels.pixels, image.pixels.begin(),
                         [](uint32_t texel) { return luminance(unpack_rgb9e5(texel)); });
  for (const ivec2 step : {ivec2(1, 0), ivec2(0, 1)}) {
    const Image<float> source = image;
    for (int y = 0; y < image.size.y; ++y) {
      const int above = std::max(y - step.y, 0);
      const int below = std::min(y + step.y, image.size.y - 1);
      for (int x = 0, width = image.size.x; x < width; ++x) {
        const float around = source.at(x >= step.x ? x - step.x : width - 1, above) +
                             source.at(x + step.x < width ? x + step.x : 0, below);
        image.at(x, y) = 0.75F * source.at(x, y) + 0.125F * around;
      }
    }
  }
  return image;
}

}  // namespace

SkyMap::SkyMap(RadianceImage image) : image_{within_width(std::move(image.texels), 4096), image.scale} {
  const Image<uint32_t> coarse = within_width(image_.texels, 1024);
  Image<float> weights = spread_luminance(coarse);
  const ivec2 cells = weights.size;
  const auto height_of = [&](int y) { return std::cos(pi * y / cells.y); };
  const auto sphere_share = [&](int y) { return float((height_of(y) - height_of(y + 1)) / 2 / cells.x); };
  double mean = 0;
  for (int y = 0; y < cells.y; ++y) {
    vec3 sum(0);
    for (const uint32_t texel : coarse.row(y)) sum += unpack_rgb9e5(texel);
    mean += luminance(sum) * sphere_share(y);
    const double floor_share = square(std::max(height_of(y), 0.0)) - square(std::max(height_of(y + 1), 0.0));
    floor_mean_ += sum * float(floor_share / cells.x) * image_.scale;
  }
  for (int y = 0; y < cells.y; ++y) {
    const float share = sphere_share(y);
    for (float& weight : weights.row(y)) weight = std::max(weight - 0.75F * float(mean), 0.0F) * share;
  }
  draw_samples(weights);
}

void SkyMap::draw_samples(const Image<float>& weights) {
  std::vector<Distribution> columns;
  std::vector<float> row_weights;
  for (int y = 0; y < weights.size.y; ++y) row_weights.push_back(float(columns.emplace_back(weights.row(y)).total()));
  const Distribution rows(row_weights);
  sampled_mean_ = float(rows.total()) * image_.scale;
  densities_ = weights;
  if (rows.total() == 0) return;
  for (float& density : densities_.pixels) density *= float(double(weights.pixels.size()) / rows.total());
  for (int index = 0; index < samples_across * samples_across; ++index) {
    // Each lies in its own cell, and no two share a height.
    const ivec2 cell(index % samples_across, index / samples_across);
    const dvec2 within = glm::fract(0.5 + dvec2(cell.y, cell.x) / std::numbers::phi);
    vec2 random = glm::min(vec2((dvec2(cell) + within) / double(samples_across)), 0.999999F);
    const uint32_t y = rows.pick(random.y);
    const uint32_t x = columns[y].pick(random.x);
    const vec2 uv = (vec2(x, y) + glm::clamp(random, 0.01F, 0.99F)) / vec2(weights.size);
    const float around = (uv.x - 0.5F) * 2 * half_turn;
    const float sine = std::sin(uv.y * half_turn);
    const vec3 direction(std::cos(around) * sine, std::cos(uv.y * half_turn), std::sin(around) * sine);
    samples_.push_back({direction, radiance(uv), density(uv, sine)});
  }
}

vec3 SkyMap::radiance(const vec2& uv) const {
  const ivec2 size = image_.texels.size;
  const vec2 place = uv * vec2(size) + 0.5F;  // one texel too far, so that it is never negative
  const ivec2 after(place);
  const vec2 share = place - vec2(after);
  const int left = after.x > 0 ? after.x - 1 : size.x - 1;
  const int right = after.x < size.x ? after.x : 0;
  const auto in_row = [&](int y) {
    return glm::mix(unpack_rgb9e5(image_.texels.at(left, y)), unpack_rgb9e5(image_.texels.at(right, y)), share.x);
  };
  return glm::mix(in_row(std::max(after.y - 1, 0)), in_row(std::min(after.y, size.y - 1)), share.y) * image_.scale;
}

float SkyMap::density(const vec2& uv, float sine) const {
  const ivec2 cell = glm::min(ivec2(uv * vec2(densities_.size)), densities_.size - 1);
  return densities_.at(cell.x, cell.y) / (2 * square(half_turn) * std::max(sine, 1e-4F));
}

Sky::Sky(const SkyMap* map, const Environment& environment, const vec3& uniform)
    : map_(map),
      tint_(environment.color * environment.intensity),
      uniform_(uniform),
      turn_(float(glm::fract(environment.rotation / 360))),
      turned_x_(std::cos(2 * half_turn * turn_), -std::sin(2 * half_turn * turn_)),
      strength_(map != nullptr ? half_turn * map->sampled_mean() * luminance(tint_) : 0) {}

float Sky::floor_irradiance() const {
  return half_turn * luminance(map_ != nullptr ? uniform_ + tint_ * map_->floor_mean() : uniform_);
}

Sky::Look Sky::look(const vec3& direction, bool wants_density) const {
  if (map_ == nullptr) return {direction, uniform_, 0};
  const float sine = std::sqrt(square(direction.x) + square(direction.z));
  const float u = 0.5F + std::copysign(0.5F * half_turns(std::abs(direction.z), direction.x), direction.z) + turn_;
  const vec2 uv(u - float(int(u)), half_turns(sine, direction.y));
  return {direction, uniform_ + tint_ * map_->radiance(uv), wants_density ? map_->density(uv, sine) : 0};
}

Sky::Look Sky::sample(const vec2& random) const {
  const auto& [direction, radiance, density] = map_->sample(random);
  const vec2 level = turned_x_ * direction.x + vec2(-turned_x_.y, turned_x_.x) * direction.z;
  return {{level.x, direction.y, level.y}, uniform_ + tint_ * radiance, density};
}

}  // namespace limn
