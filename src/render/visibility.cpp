#include "render/visibility.h"

#include "base/stopwatch.h"

namespace limn {
namespace {

using SampleIds = std::array<uint32_t, 4>;  // top left, top right, bottom left, bottom right

/// Merges a pixel's samples into fragments.
class Collector {
 public:
  Collector(const DrawList& list, Fragments& fragments) : list_(list), draws_(list.draws()), fragments_(fragments) {}

  /// One face fills `count` pixels of a row.
  void add_run(int x, int y, int count, uint32_t id) {
    Fragment fragment = make(x, y, locate(id), Fragment::all_samples);
    for (; count > 0; --count, fragment.x += 4) fragments_.push_back(fragment);
  }

  /// Returns the samples that have an id.
  uint32_t add_samples(int x, int y, const SampleIds& ids) {
    std::array<Face, 4> faces;
    std::array<uint32_t, 4> masks{};
    int count = 0;
    for (int sample = 0; sample < 4; ++sample) {
      if (ids[sample] == 0) continue;
      const Face face = locate(ids[sample]);
      int slot = 0;
      while (slot < count && !joins(faces[slot], face)) ++slot;
      if (slot == count) faces[count++] = face;
      masks[slot] |= 1U << sample;
    }
    for (int slot = 0; slot < count; ++slot) fragments_.push_back(make(x, y, faces[slot], masks[slot]));
    return masks[0] | masks[1] | masks[2] | masks[3];
  }

  void add_layers(int x, int y, std::span<const LayerSample> layers, int grid) {
    const size_t first = fragments_.size();
    add_stacks(x, y, layers, grid);
    for (Fragment& fragment : std::span(fragments_).subspan(first)) fragment.is_layer = 1;
  }

  void add_background(int x, int y, uint32_t samples) {
    if (samples != 0)
      fragments_.push_back({uint16_t(4 * x + 2), uint16_t(4 * y + 2), uint32_t(draws_.size()), 0, samples, 0, 0, 0});
  }

 private:
  struct Face {
    uint32_t draw;
    uint32_t index;
  };

  /// Takes the nearest surface of every sample, then the next of each, and so on, so that each sample keeps its order.
  void add_stacks(int x, int y, std::span<const LayerSample> layers, int grid) {
    if (grid == 1) {
      for (const LayerSample& layer : layers) add_run(x, y, 1, layer.id);
      return;
    }
    std::array<std::span<const LayerSample>, 4> stacks;
    for (const LayerSample& layer : layers) {
      auto& stack = stacks[(layer.y & 1) * 2 + (layer.x & 1)];
      stack = {stack.empty() ? &layer : stack.data(), stack.size() + 1};
    }
    for (size_t rank = 0;; ++rank) {
      SampleIds ids{};
      for (size_t sample = 0; sample < 4; ++sample)
        ids[sample] = rank < stacks[sample].size() ? stacks[sample][rank].id : 0;
      if (add_samples(x, y, ids) == 0) return;
    }
  }

  Face locate(uint32_t id) {
    last_draw_ = list_.find(id, last_draw_);
    return {last_draw_, id - draws_[last_draw_].first_id};
  }

  /// Faces that share a vertex share its normal and texture coordinates there, so one shading serves both.
  [[nodiscard]] bool joins(const Face& a, const Face& b) const {
    if (a.draw != b.draw || a.index == b.index) return a.draw == b.draw;
    const Instance& instance = *draws_[a.draw].instance;
    const bool faceted = instance.mesh->normals.empty() || instance.material->shading == Shading::Flat;
    if (faceted && instance.material->lighting != Lighting::Unlit) return false;
    const uvec3 p = instance.mesh->faces[a.index];
    const uvec3 q = instance.mesh->faces[b.index];
    const auto has = [&](uint32_t vertex) { return int(q.x == vertex) | int(q.y == vertex) | int(q.z == vertex); };
    return (has(p.x) | has(p.y) | has(p.z)) != 0;
  }

  /// The fragment is shaded at the middle of its samples.
  [[nodiscard]] Fragment make(int x, int y, const Face& face, uint32_t samples) const {
    const auto middle = [samples](uint32_t first, uint32_t second) {
      return (samples & second) == 0 ? 1 : ((samples & first) == 0 ? 3 : 2);
    };
    const Draw& draw = draws_[face.draw];
    return {uint16_t(4 * x + middle(0b0101, 0b1010)),
            uint16_t(4 * y + middle(0b0011, 0b1100)),
            face.draw,
            0,
            samples,
            0,
            draw.first_face + face.index,
            draw.base};
  }

  const DrawList& list_;
  std::span<const Draw> draws_;
  Fragments& fragments_;
  uint32_t last_draw_ = 0;
};

template <int grid>
void collect_row(Collector& collector, const uint32_t* top, int width, int y, const Layers* layers, bool background) {
  const uint32_t* bottom = top + ptrdiff_t(grid - 1) * width * grid;
  const auto ids_at = [=](ptrdiff_t x) {
    return SampleIds{top[grid * x], top[grid * x + grid - 1], bottom[grid * x], bottom[grid * x + grid - 1]};
  };
  const auto is_all = [](const SampleIds& ids, uint32_t id) {
    return ((ids[0] ^ id) | (ids[1] ^ id) | (ids[2] ^ id) | (ids[3] ^ id)) == 0;
  };
  const auto has_layers = [=](int x) { return layers != nullptr && !layers->at(x, y).empty(); };
  for (int x = 0, end = 1; x < width; x = end++) {
    if (has_layers(x)) collector.add_layers(x, y, layers->at(x, y), grid);
    const SampleIds ids = ids_at(x);
    if (!is_all(ids, ids[0]) || (ids[0] == 0 && background)) {
      const uint32_t covered = collector.add_samples(x, y, ids);
      if (background) collector.add_background(x, y, Fragment::all_samples & ~covered);
      continue;
    }
    while (end < width && is_all(ids_at(end), ids[0]) && !has_layers(end)) ++end;
    if (ids[0] != 0) collector.add_run(x, y, end - x, ids[0]);
  }
}

}  // namespace

void Visibility::draw(Gpu& gpu, const DrawList& list, const Frustum& frustum, int grid) {
  const Stopwatch stopwatch("rasterise");
  list_ = &list;
  frustum_ = &frustum;
  grid_ = grid;
  layers_end_ = 0;
  has_layers_ = false;
  bool has_masks = false;
  for (const Run& run : list.runs()) {
    const Draw& first = list.draws()[run.first];
    const Traits& traits = first.instance->traits;
    has_layers_ |= list.purpose() == Purpose::Color && is_layered(list.drawables().batches()[first.batch]);
    has_masks |= (traits.cuts_mask | traits.shows_in_mask | traits.hides_in_mask) != 0;
  }
  target_.use(frustum.rect().size() * grid,
              {GL_R32UI, GLenum(has_masks ? GL_DEPTH32F_STENCIL8 : GL_DEPTH_COMPONENT32F)});
  target_.clear();
  rasterise(gpu, list, frustum, {RasterOutput::Ids});
  glFinish();
}

int Visibility::collect(Gpu& gpu, int row, size_t enough, bool background, Fragments& fragments) {
  const Stopwatch stopwatch("collect");
  constexpr int strip = 8;  // rows that are read at once, and stay in the cache
  const ivec2 size = frustum_->rect().size();
  ids_.resize(size_t(size.x) * strip * grid_ * grid_);
  Collector collector(*list_, fragments);
  while (row < size.y && fragments.size() < enough) {
    if (has_layers_ && row >= layers_end_) {
      target_.bind();
      layers_end_ = layers_.gather(gpu, *list_, *frustum_, size * grid_, ivec2(row, size.y) * grid_, grid_) / grid_;
    }
    const int end = std::min(row + strip, has_layers_ ? layers_end_ : size.y);
    target_.read(0, {{0, row * grid_}, ivec2(size.x, end) * grid_}, ids_.data());
    for (const uint32_t* ids = ids_.data(); row < end; ++row, ids += ptrdiff_t(size.x) * grid_ * grid_) {
      (grid_ == 2 ? collect_row<2> : collect_row<1>)(collector, ids, size.x, row,
                                                     has_layers_ && !layers_.row_is_empty(row) ? &layers_ : nullptr,
                                                     background);
    }
  }
  return row;
}

}  // namespace limn
