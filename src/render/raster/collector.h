#pragma once

#include "render/raster/face_ids.h"
#include "render/raster/fragments.h"

namespace limn {

/// One transparent surface at one sample.
struct LayerSample {  // shared with GLSL
  uint16_t x;
  uint16_t y;
  uint32_t depth;  // a float's bits, larger for nearer; the top bit is set for a surface that nothing hides
  uint32_t id;
};

using SampleIds = std::array<uint32_t, 4>;  // top left, top right, bottom left, bottom right

/// Merges a pixel's samples into fragments.
class Collector {
 public:
  /// The arguments must outlive it.
  Collector(std::span<const Draw> draws, const FaceIds& ids, Fragments& fragments)
      : draws_(draws), ids_(ids), fragments_(fragments) {}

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

  /// `layers` are the pixel's, sample after sample, each from front to back.
  void add_layers(int x, int y, std::span<const LayerSample> layers, int supersampling) {
    const size_t first = fragments_.size();
    add_stacks(x, y, layers, supersampling);
    for (Fragment& fragment : std::span(fragments_).subspan(first)) fragment.is_layer = 1;
  }

  void add_background(int x, int y, uint32_t samples) {
    if (samples != 0) fragments_.push_back(Fragment::of_background(x, y, draws_.size(), samples));
  }

 private:
  struct Face {
    uint32_t draw;
    uint32_t index;
  };

  /// Takes the nearest surface of every sample, then the next of each, and so on, so that each sample keeps its order.
  void add_stacks(int x, int y, std::span<const LayerSample> layers, int supersampling) {
    if (supersampling == 1) {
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
    last_draw_ = ids_.find_draw(id, last_draw_);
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
    return {.x = uint16_t(4 * x + middle(0b0101, 0b1010)),
            .y = uint16_t(4 * y + middle(0b0011, 0b1100)),
            .draw = face.draw,
            .face = draws_[face.draw].first_face + face.index,
            .samples = uint8_t(samples)};
  }

  std::span<const Draw> draws_;
  const FaceIds& ids_;
  Fragments& fragments_;
  uint32_t last_draw_ = 0;
};

}  // namespace limn
