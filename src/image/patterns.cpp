#include "image/patterns.h"

#include "base/hash.h"
#include "image/srgb.h"

namespace limn {
namespace {

double gradient_noise(const dvec2& point, int period, uint64_t seed) {
  const dvec2 cell = glm::floor(point);
  const dvec2 inside = point - cell;
  const auto corner = [&](int x, int y) {
    const ivec2 wrapped = (ivec2(cell) + ivec2(x, y)) % period;
    const uint64_t bits = Hash().add(glm::u64vec2(seed, uint64_t(wrapped.x) << 32 | uint32_t(wrapped.y))).value();
    return glm::dot(dvec2(bits & 0xffff, bits >> 16 & 0xffff) / 32767.5 - 1.0, inside - dvec2(x, y));
  };
  const dvec2 t = inside * inside * inside * (inside * (inside * 6.0 - 15.0) + 10.0);
  return std::lerp(std::lerp(corner(0, 0), corner(1, 0), t.x), std::lerp(corner(0, 1), corner(1, 1), t.x), t.y);
}

template <class Position>
ByteImage paint(int side, Ramp colors, const Position& position) {
  for (vec4& color : colors) color = vec4(linear_to_srgb(glm::clamp(vec3(color), 0.0F, 1.0F)), color.a);
  ByteImage image{ivec2(side)};
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      image.at(x, y) = ramp_at(colors, position((dvec2(x, y) + 0.5) / double(side))) * 255.0F + 0.5F;
    }
  }
  return image;
}

}  // namespace

double Noise::at(const dvec2& uv) const {
  double sum = 0;
  double total = 0;
  double weight = 1;
  for (int octave = 0; octave < octaves; ++octave) {
    const int period = frequency << octave;
    sum += weight * gradient_noise(uv * double(period), period, seed * 31 + octave);
    total += weight * weight;
    weight *= persistence;
  }
  return std::clamp(0.5 + 0.8 * sum / std::sqrt(total), 0.0, 1.0);
}

vec4 ramp_at(const Ramp& ramp, double position) {
  const double place = std::clamp(position, 0.0, 1.0) * double(ramp.size() - 1);
  const auto index = size_t(place);
  return glm::mix(ramp[index], ramp[std::min(index + 1, ramp.size() - 1)], float(place - double(index)));
}

ByteImage checker_image(int squares, const Ramp& colors) {
  return paint(squares * std::max(1024 / squares, 1), colors, [&](const dvec2& uv) {
    const ivec2 square(uv * double(squares));
    return (square.x + square.y) % 2;
  });
}

ByteImage gradient_image(const Ramp& colors, double degrees, bool radial) {
  const dvec2 along(std::sin(glm::radians(degrees)), std::cos(glm::radians(degrees)));
  return paint(256, colors, [&](const dvec2& uv) {
    return radial ? 2 * glm::length(uv - 0.5)
                  : 0.5 + glm::dot(uv - 0.5, along) / (std::abs(along.x) + std::abs(along.y));
  });
}

ByteImage noise_image(const Noise& noise, const Ramp& colors, int side) {
  return paint(side, colors, [&](const dvec2& uv) { return noise.at(uv); });
}

}  // namespace limn
