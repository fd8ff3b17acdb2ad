#include "render/trace/sky.h"

#include "render/trace/distribution.h"
#include "render/trace/sampling.h"

namespace limn {
namespace {

constexpr auto half_turn = float(pi);

/// As halfTurns in shaders/shade/environment.glsl, so that a mirror and the background agree.
float half_turns(float y, float x) {
  const float ratio = std::min(y, std::abs(x)) / std::max(std::max(y, std::abs(x)), 1e-20F);
  const float s = ratio * ratio;
  const float small = ratio * (0.318267F + s * (-0.105138F + s * (0.057341F + s * (-0.027099F + s * 0.006632F))));
  const float angle = y > std::abs(x) ? 0.5F - small : small;
  return x < 0 ? 1 - angle : angle;
}

vec3 direction_at(const vec2& uv) {
  const float around = (uv.x - 0.5F) * 2 * half_turn;
  const float sine = std::sin(uv.y * half_turn);
  return {std::cos(around) * sine, std::cos(uv.y * half_turn), std::sin(around) * sine};
}

mat4 moments_of(const Image<uint32_t>& texels) {
  mat4 sum(0);
  for (int y = 0; y < texels.size.y; ++y) {
    for (int x = 0; x < texels.size.x; ++x) {
      const vec2 uv = (vec2(x, y) + 0.5F) / vec2(texels.size);
      const vec4 direction(direction_at(uv), 1);
      sum += glm::outerProduct(direction, direction) *
             (luminance(unpack_rgb9e5(texels.at(x, y))) * std::sin(uv.y * half_turn));
    }
  }
  return sum * (half_turn / 2 / float(texels.pixels.size()));
}

Image<uint32_t> within_width(Image<uint32_t> texels, int width) {
  while (texels.size.x > width) {
    texels = halved(texels, [](auto... four) { return pack_rgb9e5((unpack_rgb9e5(four) + ...) / 4.0F); });
  }
  return texels;
}

}  // namespace

SkyMap::SkyMap(RadianceImage image) : image_{within_width(std::move(image.texels), 4096), image.scale} {
  const Image<uint32_t> coarse = within_width(image_.texels, 512);
  cells_ = Image<Cell>(coarse.size);
  std::ranges::transform(coarse.pixels, cells_.pixels.begin(), [](uint32_t texel) { return Cell{texel}; });
  Image<float> weights(coarse.size);
  std::ranges::transform(coarse.pixels, weights.pixels.begin(),
                         [](uint32_t texel) { return luminance(unpack_rgb9e5(texel)); });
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
  moments_ = moments_of(within_width(coarse, 64)) * image_.scale;
}

void SkyMap::draw_samples(const Image<float>& weights) {
  std::vector<Distribution> columns;
  std::vector<float> row_weights;
  row_weights.reserve(weights.size.y);
  for (int y = 0; y < weights.size.y; ++y) row_weights.push_back(float(columns.emplace_back(weights.row(y)).total()));
  const Distribution rows(row_weights);
  sampled_mean_ = float(rows.total()) * image_.scale;
  if (rows.total() == 0) return;
  const auto to_density = float(double(weights.pixels.size()) / rows.total());
  for (size_t i = 0; i < weights.pixels.size(); ++i) cells_.pixels[i].density = weights.pixels[i] * to_density;
  for (int index = 0; index < samples_across * samples_across; ++index) {
    // Each lies in its own stratum, and no two share a height.
    const ivec2 stratum(index % samples_across, index / samples_across);
    const dvec2 within = glm::fract(0.5 + dvec2(stratum.y, stratum.x) / std::numbers::phi);
    vec2 random = glm::min(vec2((dvec2(stratum) + within) / double(samples_across)), 0.999999F);
    const uint32_t y = rows.pick(random.y);
    const uint32_t x = columns[y].pick(random.x);
    const vec2 uv = (vec2(x, y) + glm::clamp(random, 0.01F, 0.99F)) / vec2(weights.size);
    samples_.push_back(cell(direction_at(uv), uv, std::sin(uv.y * half_turn)));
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

SkyMap::Look SkyMap::cell(const vec3& direction, const vec2& uv, float sine) const {
  const ivec2 at = glm::min(ivec2(uv * vec2(cells_.size)), cells_.size - 1);
  const auto [texel, density] = cells_.at(at.x, at.y);
  return {direction, unpack_rgb9e5(texel) * image_.scale, density / (2 * square(half_turn) * std::max(sine, 1e-4F))};
}

Sky::Sky(const SkyMap* map, const Environment& environment, const vec3& uniform)
    : map_(map),
      tint_(environment.color * environment.intensity),
      uniform_(uniform),
      turn_(float(glm::fract(environment.rotation / 360))),
      turned_x_(std::cos(2 * half_turn * turn_), -std::sin(2 * half_turn * turn_)),
      strength_(map != nullptr ? half_turn * map->sampled_mean() * luminance(tint_) : 0) {
  irradiance_form_[3][3] = 1;
  if (map == nullptr) return;
  const mat4 turned({turned_x_.x, 0, turned_x_.y, 0}, {0, 1, 0, 0}, {-turned_x_.y, 0, turned_x_.x, 0}, {0, 0, 0, 1});
  const mat4 moments = turned * map->moments() * glm::transpose(turned) * luminance(tint_);
  const float mean = moments[3][3] + luminance(uniform);
  if (mean <= 0) return;
  // The first three terms of the clamped cosine's Legendre series (Ramamoorthi and Hanrahan 2001).
  irradiance_form_ = mat4(mat3(moments) * (15.0F / 8)) / mean;
  for (int axis = 0; axis < 3; ++axis) irradiance_form_[axis][3] = irradiance_form_[3][axis] = moments[3][axis] / mean;
  irradiance_form_[3][3] = (moments[3][3] * (3.0F / 8) + luminance(uniform)) / mean;
}

float Sky::floor_irradiance() const {
  return half_turn * luminance(map_ != nullptr ? uniform_ + tint_ * map_->floor_mean() : uniform_);
}

vec2 Sky::uv_of(const vec3& direction, float sine) const {
  const float u = 0.5F + std::copysign(0.5F * half_turns(std::abs(direction.z), direction.x), direction.z) + turn_;
  return {u - float(int(u)), half_turns(sine, direction.y)};
}

vec3 Sky::radiance(const vec3& direction) const {
  if (map_ == nullptr) return uniform_;
  return uniform_ + tint_ * map_->radiance(uv_of(direction, std::sqrt(square(direction.x) + square(direction.z))));
}

Sky::Look Sky::look(const vec3& direction) const {
  if (map_ == nullptr) return {direction, uniform_, 0};
  const float sine = std::sqrt(square(direction.x) + square(direction.z));
  const Look cell = map_->cell(direction, uv_of(direction, sine), sine);
  return {direction, uniform_ + tint_ * cell.radiance, cell.density};
}

Sky::Look Sky::sample(const vec2& random) const {
  const auto& [direction, radiance, density] = map_->sample(random);
  const vec2 level = turned_x_ * direction.x + vec2(-turned_x_.y, turned_x_.x) * direction.z;
  return {{level.x, direction.y, level.y}, uniform_ + tint_ * radiance, density};
}

}  // namespace limn
