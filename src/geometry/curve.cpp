#include "geometry/curve.h"

#include <array>

#include "base/error.h"
#include "geometry/surfaces.h"
#include "geometry/topology.h"

namespace limn {
namespace {

using Piece = std::array<dvec3, 4>;

std::vector<Piece> bezier_pieces(const Curve& curve) {
  const int count = int(curve.points.size());
  if (count < 2) bad_input("a curve needs two or more points");
  const auto point = [&](int i) {
    return curve.points[curve.closed ? (i + count) % count : std::clamp(i, 0, count - 1)];
  };
  const int last = curve.closed ? count : count - 1;
  std::vector<Piece> pieces;
  if (curve.type == CurveType::Bezier) {
    if (last % 3 != 0)
      bad_input("a Bézier curve needs 4, 7, 10... points, or 3, 6, 9... if it is closed, not {}", count);
    for (int i = 0; i < last; i += 3) pieces.push_back({point(i), point(i + 1), point(i + 2), point(i + 3)});
    return pieces;
  }
  for (int i = 0; i < last; ++i) {
    const bool straight = curve.type == CurveType::Linear;
    const dvec3 leaving = straight ? (point(i + 1) - point(i)) / 3.0 : (point(i + 1) - point(i - 1)) / 6.0;
    const dvec3 arriving = straight ? leaving : (point(i + 2) - point(i)) / 6.0;
    pieces.push_back({point(i), point(i) + leaving, point(i + 1) - arriving, point(i + 1)});
  }
  return pieces;
}

std::vector<double> lengths_along(const std::vector<dvec3>& points) {
  std::vector<double> lengths = {0};
  for (size_t i = 1; i < points.size(); ++i)
    lengths.push_back(lengths.back() + glm::distance(points[i], points[i - 1]));
  return lengths;
}

/// Frames that twist as little as they can, with the curve's direction as their back.
std::vector<dmat3> carried_frames(const std::vector<dvec3>& points, bool closed) {
  const size_t last = points.size() - 1;
  std::vector<dmat3> frames;
  for (size_t i = 0; i <= last; ++i) {
    const dvec3 step = points[i < last ? i + 1 : (closed ? 1 : last)] - points[i > 0 ? i - 1 : (closed ? last - 1 : 0)];
    const dmat3 previous = frames.empty() ? dmat3(1) : frames.back();
    frames.push_back(axes_with_back(normalize_or(step, previous[2]), previous[1]));
  }
  return frames;
}

}  // namespace

std::vector<dvec3> sample_curve(const Curve& curve, int steps) {
  const std::vector<Piece> pieces = bezier_pieces(curve);
  const int each = std::max(1, steps / int(pieces.size()));
  std::vector<dvec3> points = {pieces[0][0]};
  for (const Piece& p : pieces) {
    for (int step = 1; step <= each; ++step) {
      const double t = double(step) / each;
      const double s = 1 - t;
      points.push_back(s * s * s * p[0] + 3 * s * s * t * p[1] + 3 * s * t * t * p[2] + t * t * t * p[3]);
    }
  }
  return points;
}

dvec3 point_along(const Curve& curve, double share) {
  const std::vector<dvec3> points = sample_curve(curve, 256 * int(curve.points.size()));
  const std::vector<double> lengths = lengths_along(points);
  const double wanted = lengths.back() * (curve.closed ? glm::fract(share) : std::clamp(share, 0.0, 1.0));
  const size_t next = std::ranges::upper_bound(lengths, wanted) - lengths.begin();
  if (next == points.size()) return points.back();
  return glm::mix(points[next - 1], points[next], (wanted - lengths[next - 1]) / (lengths[next] - lengths[next - 1]));
}

Mesh tube_mesh(const Curve& curve, const dvec2& radii, int segments, int sides) {
  const std::vector<dvec3> points = sample_curve(curve, segments);
  const std::vector<double> lengths = lengths_along(points);
  if (lengths.back() == 0) bad_input("the curve has no length");
  const std::vector<dmat3> frames = carried_frames(points, curve.closed);
  // A closed tube comes round twisted. Untwisting it evenly makes the ends meet.
  const dvec3 came_round = frames.front()[0] * frames.back();
  const double twist = curve.closed ? std::atan2(came_round.y, came_round.x) : 0;
  const auto ring = [&](size_t row, int side) {
    const double share = lengths[row] / lengths.back();
    const double angle = twist * share - 2 * pi * (side % sides) / sides;
    const dvec3 outwards = frames[row] * dvec3(std::cos(angle), std::sin(angle), 0);
    const dvec3 normal = glm::normalize(outwards + frames[row][2] * (radii.x - radii.y) / lengths.back());
    return SurfacePoint{
        points[row] + outwards * std::lerp(radii.x, radii.y, share), normal, {double(side) / sides, share}};
  };
  Mesh mesh = grid_mesh({sides, points.size() - 1}, [&](ivec2 at) { return ring(at.y, at.x); });
  for (const int end : {0, 1}) {
    if (curve.closed) break;
    const size_t row = end * (points.size() - 1);
    append(mesh, grid_mesh({sides, 1}, [&](ivec2 at) {
             const SurfacePoint rim = ring(row, at.x);
             return SurfacePoint{at.y == end ? points[row] : rim.position, frames[row][2] * (2.0 * end - 1), rim.uv};
           }));
  }
  return mesh;
}

}  // namespace limn
