#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vector_relational.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <utility>

namespace limn {

using glm::dmat3;
using glm::dmat4;
using glm::dvec2;
using glm::dvec3;
using glm::dvec4;
using glm::ivec2;
using glm::ivec3;
using glm::ivec4;
using glm::mat3;
using glm::mat4;
using glm::uvec3;
using glm::uvec4;
using glm::vec2;
using glm::vec3;
using glm::vec4;

constexpr double pi = std::numbers::pi;
constexpr double infinity = std::numeric_limits<double>::infinity();

template <class Floats>
constexpr size_t floats_in = sizeof(Floats) / 4;

template <class T>
constexpr T square(T value) {
  return value * value;
}

template <class Vector>
auto largest(const Vector& v) {
  return std::max(v.x, std::max(v.y, v.z));
}

template <class Vector>
auto smallest(const Vector& v) {
  return std::min(v.x, std::min(v.y, v.z));
}

template <class Vector>
Vector normalize_or(const Vector& v, const Vector& fallback) {
  const auto length = glm::length(v);
  return length > 0 && std::isfinite(length) ? v / length : fallback;
}

inline dvec3 transform_point(const dmat4& matrix, const dvec3& point) { return matrix * dvec4(point, 1); }

inline dmat4 translation(const dvec3& offset) {
  dmat4 matrix(1);
  matrix[3] = dvec4(offset, 1);
  return matrix;
}

/// Carries normals as `matrix` carries points, up to length. Unlike the inverse, it exists for a flattening matrix.
template <class Matrix>
Matrix normal_matrix(const Matrix& m) {
  const Matrix cofactors(glm::cross(m[1], m[2]), glm::cross(m[2], m[0]), glm::cross(m[0], m[1]));
  return glm::dot(cofactors[0], m[0]) < 0 ? -cofactors : cofactors;
}

/// Right, up and back for something whose back is the unit vector `back`, as upright as it can be.
inline dmat3 axes_with_back(const dvec3& back, const dvec3& up = {0, 1, 0}) {
  dvec3 right = glm::cross(up, back);
  if (glm::length(right) <= 1e-9 * glm::length(up)) {
    right = glm::cross(std::abs(back.y) > 0.5 ? dvec3(0, 0, -back.y) : dvec3(0, 1, 0), back);
  }
  right = glm::normalize(right);
  return {right, glm::cross(back, right), back};
}

struct Box {
  dvec3 low{infinity};
  dvec3 high{-infinity};

  [[nodiscard]] bool empty() const { return low.x > high.x; }
  [[nodiscard]] dvec3 centre() const { return empty() ? dvec3(0) : (low + high) / 2.0; }
  [[nodiscard]] dvec3 size() const { return empty() ? dvec3(0) : high - low; }
  [[nodiscard]] double radius() const { return glm::length(size()) / 2; }
  [[nodiscard]] dvec3 corner(int index) const {
    return {(index & 1) != 0 ? high.x : low.x, (index & 2) != 0 ? high.y : low.y, (index & 4) != 0 ? high.z : low.z};
  }
  /// The largest dot product of `direction` with a point of the box.
  [[nodiscard]] double reach(const dvec3& direction) const {
    const dvec3 terms = glm::max(low * direction, high * direction);
    return terms.x + terms.y + terms.z;
  }
  void add(const dvec3& point) { add(Box{point, point}); }
  void add(const Box& other) {
    low = glm::min(low, other.low);
    high = glm::max(high, other.high);
  }
  [[nodiscard]] Box transformed(const dmat4& matrix) const {
    if (empty()) return {};
    const dmat3 magnitudes(glm::abs(dvec3(matrix[0])), glm::abs(dvec3(matrix[1])), glm::abs(dvec3(matrix[2])));
    const dvec3 middle = transform_point(matrix, centre());
    const dvec3 half = magnitudes * size() / 2.0;
    return {middle - half, middle + half};
  }
  bool operator==(const Box&) const = default;
};

/// Pixels from `low` up to, but not including, `high`. Row 0 is the top row.
struct Rect {
  ivec2 low{0};
  ivec2 high{0};

  [[nodiscard]] bool empty() const { return low.x >= high.x || low.y >= high.y; }
  [[nodiscard]] ivec2 size() const { return high - low; }
  [[nodiscard]] size_t area() const { return empty() ? 0 : size_t(size().x) * size_t(size().y); }
  [[nodiscard]] Rect grown(int margin) const { return {low - margin, high + margin}; }
  [[nodiscard]] Rect clipped(const Rect& other) const { return {glm::max(low, other.low), glm::min(high, other.high)}; }
  [[nodiscard]] Rect joined(const Rect& other) const {
    if (empty() || other.empty()) return empty() ? other : *this;
    return {glm::min(low, other.low), glm::max(high, other.high)};
  }
  bool operator==(const Rect&) const = default;
};

}  // namespace limn
