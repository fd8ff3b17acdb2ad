#include "render/raster/layers.h"

#include <numeric>

#include "base/error.h"
#include "base/stopwatch.h"

namespace limn {
namespace {

// The order of arrival depends on the driver's threads. Ids break ties, so that the picture does not.
constexpr auto before = [](const LayerSample& a, const LayerSample& b) {
  return std::tie(a.y, a.x, b.depth, b.id) < std::tie(b.y, b.x, a.depth, a.id);
};

/// A deep pile is mostly drawn from one end to the other, so each of the pixel's samples needs little or no sorting.
void sort_deep(std::span<LayerSample> layers) {
  std::array<std::vector<LayerSample>, 4> stacks;
  for (const LayerSample& layer : layers) stacks[(layer.y & 1) * 2 + (layer.x & 1)].push_back(layer);
  auto out = layers.begin();
  for (std::vector<LayerSample>& stack : stacks) {
    if (!stack.empty() && before(stack.back(), stack.front())) std::ranges::reverse(stack);
    if (!std::ranges::is_sorted(stack, before)) std::ranges::sort(stack, before);
    out = std::ranges::copy(stack, out).out;
  }
}

}  // namespace

int Layers::gather(Gpu& gpu, const DrawList& list, const Frustum& frustum, ivec2 size, ivec2 rows, int supersampling) {
  constexpr size_t usual = size_t{1} << 21;
  constexpr size_t most = size_t{1} << 23;  // within the 128 MB that any device allows a storage block
  if (samples_.bytes() == 0) samples_.assign(nullptr, usual * sizeof(LayerSample));
  // Each try draws all its rows, so starting from all that are left every time would take quadratic time.
  if (rows.x > 0) rows.y = std::min(rows.y, rows.x + supersampling * rows_that_fit_);
  uint32_t count = 0;
  for (;;) {
    const size_t capacity = samples_.bytes() / sizeof(LayerSample);
    count = 0;
    count_.assign(&count, sizeof count);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, count_.buffer());
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, samples_.buffer());
    gl::set_viewport({ivec2(0), size});
    glScissor(0, rows.x, size.x, rows.y - rows.x);
    rasterise(gpu, list, frustum, {RasterOutput::Layers, int(capacity)});
    const Stopwatch stopwatch("rasterise");
    count_.read(&count, sizeof count);
    if (count <= capacity) break;
    const int pixel_rows = (rows.y - rows.x) / supersampling;
    if (pixel_rows > 1) rows.y = rows.x + supersampling * std::max(1, int(0.8 * pixel_rows * double(capacity) / count));
    if (pixel_rows == 1 && capacity == most) bad_input("more than {} transparent surfaces overlap along one row", most);
    if (pixel_rows == 1) samples_.assign(nullptr, most * sizeof(LayerSample));
  }
  const double room = 0.8 * double(usual) / std::max(count, 1U);
  const int gathered = (rows.y - rows.x) / supersampling;
  rows_that_fit_ = std::max(1, int(gathered * std::min(room, 2.0)));
  width_ = size.x / supersampling;
  sort(count, rows / supersampling, supersampling);
  return rows.y;
}

void Layers::sort(size_t count, ivec2 rows, int supersampling) {
  const Stopwatch stopwatch("sort");
  unsorted_.resize(count);
  samples_.read(unsorted_.data(), count * sizeof(LayerSample));
  first_row_ = rows.x;
  const int shift = supersampling - 1;
  const auto pixel_of = [&](const LayerSample& sample) {
    return size_t((sample.y >> shift) - first_row_) * width_ + (sample.x >> shift);
  };
  starts_.assign(width_ * (rows.y - rows.x) + 2, 0);
  for (const LayerSample& sample : unsorted_) ++starts_[pixel_of(sample) + 2];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  sorted_.resize(count);
  for (const LayerSample& sample : unsorted_) sorted_[starts_[pixel_of(sample) + 1]++] = sample;
  for (size_t pixel = 0; pixel + 2 < starts_.size(); ++pixel) {
    const auto first = sorted_.begin() + starts_[pixel];
    const auto end = sorted_.begin() + starts_[pixel + 1];
    constexpr ptrdiff_t deep = 64;
    if (end - first >= deep && supersampling == 2) {
      sort_deep({first, end});
    } else if (end - first > 1 && !std::is_sorted(first, end, before)) {
      std::sort(first, end, before);
    }
  }
}

}  // namespace limn
