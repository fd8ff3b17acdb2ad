#include "scene/track.h"

#include <span>

#include "base/maths.h"

namespace limn {
namespace {

double eased(Ease ease, double t) {
  switch (ease) {
    case Ease::In: return t * t;
    case Ease::Out: return 1 - square(1 - t);
    case Ease::InOut: return t * t * (3 - 2 * t);
    default: return t;
  }
}

dvec4 quaternion(std::span<const double> v) { return normalize_or(dvec4(v[0], v[1], v[2], v[3]), dvec4(0, 0, 0, 1)); }

std::vector<double> as_list(const dvec4& q) { return {q.x, q.y, q.z, q.w}; }

dvec4 slerp(const dvec4& a, dvec4 b, double t) {
  if (glm::dot(a, b) < 0) b = -b;
  const double angle = std::acos(std::min(glm::dot(a, b), 1.0));
  return angle < 1e-6 ? glm::mix(a, b, t) : (a * std::sin((1 - t) * angle) + b * std::sin(t * angle)) / std::sin(angle);
}

}  // namespace

std::vector<double> Track::at(double time) const {
  const auto part = [&](size_t key, size_t offset) {
    return std::span(values).subspan((ease == Ease::Hermite ? 3 * key + offset : key) * width, width);
  };
  const auto value = [&](size_t key) { return part(key, 1); };
  // glTF stores times as floats. Compared as doubles, a frame that falls on a key could show the step before it.
  const size_t next =
      std::ranges::upper_bound(times, float(time), {}, [](double t) { return float(t); }) - times.begin();
  const size_t key = std::max<size_t>(next, 1) - 1;
  if (next == 0 || next == times.size() || ease == Ease::Step) return {value(key).begin(), value(key).end()};

  const double span = times[next] - times[key];
  const double t = eased(ease, std::clamp((time - times[key]) / span, 0.0, 1.0));
  const bool cubic = ease == Ease::Spline || ease == Ease::Hermite;
  if (is_quaternion && !cubic) return as_list(slerp(quaternion(value(key)), quaternion(value(next)), t));

  std::vector<double> result(width);
  for (size_t i = 0; i < width; ++i) {
    const auto slope = [&](size_t around, size_t stored) {
      if (ease == Ease::Hermite) return part(around, stored)[i];
      const size_t before = std::max<size_t>(around, 1) - 1;
      const size_t after = std::min(around + 1, times.size() - 1);
      return (value(after)[i] - value(before)[i]) / (times[after] - times[before]);
    };
    result[i] = std::lerp(value(key)[i], value(next)[i], cubic ? eased(Ease::InOut, t) : t);
    if (cubic) result[i] += span * t * (1 - t) * ((1 - t) * slope(key, 2) - t * slope(next, 0));
  }
  return is_quaternion ? as_list(quaternion(result)) : result;
}

}  // namespace limn
