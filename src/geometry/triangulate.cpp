// A sweep from top to bottom that cuts the polygon into monotone pieces and fills each as it goes (Garey, Johnson,
// Preparata and Tarjan 1978).
#include "geometry/triangulate.h"

#include <array>
#include <deque>
#include <set>

#include "geometry/topology.h"

namespace limn {
namespace {

enum class Side { Left, Right };

/// The corners of a monotone piece that still wait for triangles. All but the first lie on one side.
struct Chain {
  std::vector<uint32_t> corners;
  Side side = Side::Left;
};

class Sweep {
 public:
  explicit Sweep(std::span<const dvec2> points)
      : points_(points), spans_(LeftToRight{this}), span_of_edge_(points.size()) {}

  std::optional<std::vector<uvec3>> run() {
    std::vector<uint32_t> order = counting(points_.size());
    std::ranges::sort(order, [&](uint32_t a, uint32_t b) { return is_above(a, b); });
    if (!std::ranges::all_of(order, [&](uint32_t corner) { return visit(corner); })) return std::nullopt;
    // Triangles that overlap or stray outside add up to more than the polygon.
    double area = 0;
    double filled = 0;
    for (uint32_t corner = 0; corner < points_.size(); ++corner) area += turn(0, corner, next(corner));
    for (const uvec3& triangle : triangles_) filled += std::abs(turn(triangle.x, triangle.y, triangle.z));
    return std::abs(filled - area) <= 1e-6 * area ? std::optional(std::move(triangles_)) : std::nullopt;
  }

 private:
  struct Span;
  struct LeftToRight {
    const Sweep* sweep;

    bool operator()(const Span* a, const Span* b) const {
      const uint32_t p = a->left_edge;
      const uint32_t q = b->left_edge;
      return sweep->is_above(p, q) ? sweep->turn(p, sweep->next(p), q) > 0 : sweep->turn(q, sweep->next(q), p) < 0;
    }
  };
  using Spans = std::set<Span*, LeftToRight>;

  /// A part of the inside that the sweep line crosses. An edge has the number of the corner at which it starts.
  struct Span {
    uint32_t left_edge = 0;
    uint32_t right_edge = 0;
    Chain chain;
    std::optional<Chain> merged;  // of a span that joined from the right, until the next corner
    Spans::iterator place;
  };

  [[nodiscard]] uint32_t next(uint32_t corner) const { return (corner + 1) % points_.size(); }
  [[nodiscard]] uint32_t previous(uint32_t corner) const { return (corner + points_.size() - 1) % points_.size(); }
  [[nodiscard]] bool is_above(uint32_t a, uint32_t b) const {
    return std::tie(points_[b].y, points_[a].x, a) < std::tie(points_[a].y, points_[b].x, b);
  }
  /// Twice the area, positive if counter-clockwise.
  [[nodiscard]] double turn(uint32_t a, uint32_t b, uint32_t c) const {
    return glm::determinant(glm::dmat2x2(points_[b] - points_[a], points_[c] - points_[a]));
  }

  void add_triangle(std::array<uint32_t, 3> corners) {
    std::ranges::sort(corners);  // the polygon's own order is its winding
    triangles_.emplace_back(corners[0], corners[1], corners[2]);
  }

  void close(const Chain& chain, uint32_t corner) {
    for (size_t i = 1; i < chain.corners.size(); ++i) add_triangle({chain.corners[i - 1], chain.corners[i], corner});
  }

  void extend(Chain& chain, uint32_t corner, Side side) {
    std::vector<uint32_t>& waiting = chain.corners;
    if (std::exchange(chain.side, side) != side) {
      close(chain, corner);
      waiting = {waiting.back()};
    }
    const double outwards = side == Side::Left ? 1 : -1;
    for (; waiting.size() > 1 && turn(waiting.end()[-2], waiting.back(), corner) * outwards > 0; waiting.pop_back()) {
      add_triangle({waiting.end()[-2], waiting.back(), corner});
    }
    waiting.push_back(corner);
  }

  void advance(Span& span, uint32_t corner, Side side) {
    if (span.merged) {
      if (side == Side::Left) std::swap(span.chain, *span.merged);
      close(*span.merged, corner);
      span.merged.reset();
    }
    extend(span.chain, corner, side);
  }

  void set_edges(Span& span, uint32_t left, uint32_t right) {
    span.left_edge = left;
    span.right_edge = right;
    span_of_edge_[left] = span_of_edge_[right] = &span;
  }

  /// Both edges lead down from the corner: it starts a span, or splits one.
  bool open(uint32_t corner) {
    Span& added = storage_.emplace_back();
    added.left_edge = corner;
    bool is_new = false;
    std::tie(added.place, is_new) = spans_.insert(&added);
    if (!is_new) return false;
    if (turn(previous(corner), corner, next(corner)) > 0) {
      added.chain.corners = {corner};
      set_edges(added, corner, previous(corner));
      return true;
    }
    if (added.place == spans_.begin()) return false;
    Span& left = **std::prev(added.place);
    added.chain = left.merged ? std::move(*left.merged) : Chain{{left.chain.corners.back()}};
    if (!left.merged && left.chain.side == Side::Left) std::swap(left.chain, added.chain);
    left.merged.reset();
    extend(left.chain, corner, Side::Right);
    extend(added.chain, corner, Side::Left);
    set_edges(added, corner, left.right_edge);
    set_edges(left, left.left_edge, previous(corner));
    return true;
  }

  bool visit(uint32_t corner) {
    const bool ends_left_edge = is_above(previous(corner), corner);
    const bool ends_right_edge = is_above(next(corner), corner);
    if (!ends_left_edge && !ends_right_edge) return open(corner);
    Span* on_right = ends_left_edge ? span_of_edge_[previous(corner)] : nullptr;
    Span* on_left = ends_right_edge ? span_of_edge_[corner] : nullptr;
    if (on_left == on_right) {
      close(on_left->chain, corner);
      if (on_left->merged) close(*on_left->merged, corner);
      spans_.erase(on_left->place);
      return true;
    }
    if (on_left != nullptr) advance(*on_left, corner, Side::Right);
    if (on_right != nullptr) advance(*on_right, corner, Side::Left);
    if (on_left == nullptr) {
      set_edges(*on_right, corner, on_right->right_edge);
    } else if (on_right == nullptr) {
      set_edges(*on_left, on_left->left_edge, previous(corner));
    } else {
      on_left->merged = std::move(on_right->chain);
      set_edges(*on_left, on_left->left_edge, on_right->right_edge);
      spans_.erase(on_right->place);
    }
    return true;
  }

  std::span<const dvec2> points_;
  std::deque<Span> storage_;
  Spans spans_;
  std::vector<Span*> span_of_edge_;
  std::vector<uvec3> triangles_;
};

}  // namespace

std::optional<std::vector<uvec3>> triangulate_simple(std::span<const dvec2> corners) { return Sweep(corners).run(); }

}  // namespace limn
