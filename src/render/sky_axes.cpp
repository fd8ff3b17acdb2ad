#include "render/sky_axes.h"

#include <numeric>

#include "image/prefilter.h"
#include "scene/transform.h"

namespace limn {
namespace {

/// A texel of the upper half of the sky, with the one opposite.
struct Cell {
  dvec3 direction;
  dvec3 ahead;
  dvec3 behind;
  double solid_angle;
  double weight = 0;

  [[nodiscard]] double flux() const { return glm::dot(ahead + behind, dvec3(1)); }
};

std::vector<Cell> upper_cells(const FloatImage& sky, double degrees) {
  const dmat3 turn = rotation_from_euler({0, degrees, 0});
  std::vector<Cell> cells;
  double total = 0;
  for (int y = 0; y < sky.size.y / 2; ++y) {
    const double solid_angle =
        2 * pi / sky.size.x * (std::cos(pi * y / sky.size.y) - std::cos(pi * (y + 1) / sky.size.y));
    for (int x = 0; x < sky.size.x; ++x) {
      const dvec3 opposite = sky.at((x + sky.size.x / 2) % sky.size.x, sky.size.y - 1 - y);
      cells.push_back({turn * panorama_direction((dvec2(x, y) + 0.5) / dvec2(sky.size)),
                       dvec3(sky.at(x, y)) * solid_angle, opposite * solid_angle, solid_angle});
      total += cells.back().flux();
    }
  }
  // Half of the axes follow the light, and half are spread evenly, for the light that bounces.
  for (Cell& cell : cells) cell.weight = cell.solid_angle / (2 * pi) + (total > 0 ? cell.flux() / total : 0);
  return cells;
}

/// Halves the cells by weight, across their widest extent, until there are `count` parts (Debevec's median cut).
void cut(std::span<Cell> cells, int count, std::vector<SkyAxis>& axes) {
  if (count > 1 && cells.size() > 1) {
    Box box;
    for (const Cell& cell : cells) box.add(cell.direction);
    const dvec3 size = box.size();
    const int widest = size.x >= largest(size) ? 0 : (size.y >= size.z ? 1 : 2);
    std::ranges::stable_sort(cells, {}, [&](const Cell& cell) { return cell.direction[widest]; });
    const double total = std::accumulate(cells.begin(), cells.end(), 0.0,
                                         [](double sum, const Cell& cell) { return sum + cell.weight; });
    size_t split = 1;
    double taken = cells[0].weight;
    for (; split + 1 < cells.size() && taken + cells[split].weight / 2 < total / 2; ++split)
      taken += cells[split].weight;
    // A sun may outweigh all the rest, but one texel needs only one axis.
    const int first =
        std::clamp(int(std::lround(count * taken / total)), std::max(1, count - int(cells.size() - split)), count - 1);
    const int given = std::min(first, int(split));
    cut(cells.first(split), given, axes);
    cut(cells.subspan(split), count - given, axes);
    return;
  }
  Cell sum{dvec3(0), dvec3(0), dvec3(0), 0};
  for (const Cell& cell : cells) {
    sum = {sum.direction + cell.direction * cell.weight, sum.ahead + cell.ahead, sum.behind + cell.behind,
           sum.solid_angle + cell.solid_angle};
  }
  // Each grid is turned its own way, so that their steps do not line up.
  const dmat3 frame =
      axes_with_back(glm::normalize(sum.direction)) * rotation_from_euler({0, 0, 137.5 * double(axes.size())});
  axes.push_back({frame, sum.ahead, sum.behind, float(sum.solid_angle)});
}

}  // namespace

std::vector<SkyAxis> choose_sky_axes(const FloatImage& sky, double degrees, int count) {
  std::vector<Cell> cells = upper_cells(sky, degrees);
  std::vector<SkyAxis> axes;
  cut(cells, count, axes);
  return axes;
}

size_t nearest_axis(const std::vector<SkyAxis>& axes, const dvec3& direction) {
  return std::ranges::max_element(axes, {},
                                  [&](const SkyAxis& axis) { return std::abs(glm::dot(axis.axes[2], direction)); }) -
         axes.begin();
}

}  // namespace limn
