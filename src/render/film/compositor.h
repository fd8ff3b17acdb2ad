#pragma once

#include "render/film/film.h"
#include "render/raster/drawables.h"
#include "render/raster/face_ids.h"
#include "render/raster/fragments.h"

namespace limn {

/// Joins shaded fragments into pixels, from front to back.
class Compositor {
 public:
  Fragments fragments;
  std::array<std::vector<vec4>, 2> results;  // the outputs of shaders/shade/shade.frag

  /// Call before the fragments of a new list are resolved.
  void describe(const Scene& scene, const Drawables& drawables, std::span<const Draw> draws);
  [[nodiscard]] bool has_extras() const { return has_extras_; }
  [[nodiscard]] bool refracts(const Fragment& fragment) const {
    return styles_[fragment.draw].blend_mode == BlendMode::Glass;
  }

  /// Calls `sink(x, y, sample)` for each pixel that has fragments. With a film, each surface is tone mapped before the
  /// samples are averaged, or highlights would alias. Leaves out refracting glass up to `glass_rank`, and all before
  /// it.
  template <class Sink>
  void resolve(const Film* film, const Sink& sink, int glass_rank = -1) const {
    const vec4* colors = film != nullptr ? tone_mapped(*film) : results[0].data();
    const Fragment* list = fragments.data();
    const Style* styles = styles_.data();
    for (size_t first = 0, count = fragments.size(); first < count;) {
      const Fragment front = list[first];
      // Most pixels hold only lit, opaque surfaces, whose colours are simply averaged.
      vec3 color = colors[first];
      uint32_t covered = front.samples;
      bool simple = styles[front.draw].is_simple && front.is_layer == 0;
      size_t end = first + 1;
      if (covered != Fragment::all_samples || !simple || has_layers_) {
        color *= share_of(covered);
        for (; end < count && list[end].shares_pixel(front); covered |= list[end++].samples) {
          simple = simple && styles[list[end].draw].is_simple && list[end].is_layer == 0;
          color += vec3(colors[end]) * share_of(list[end].samples);
        }
      }
      const float share = share_of(covered);
      if (!simple) {
        sink(front.column(), front.row(), composite_pixel(first, end, film, glass_rank));
      } else if (film != nullptr) {
        sink(front.column(), front.row(), FilmSample{.unlit = color, .transmittance = vec3(1 - share)});
      } else {
        sink(front.column(), front.row(),
             FilmSample{.lit = color, .lit_coverage = share, .transmittance = vec3(1 - share)});
      }
      first = end;
    }
  }

 private:
  struct Style {
    BlendMode blend_mode;
    bool is_lit;
    std::array<bool, 2> has_alpha;  // by Fragment::is_layer
    bool is_simple;                 // lit and not fogged
  };

  static float share_of(uint32_t samples) {
    constexpr uint64_t bit_counts = 0x4332322132212110;  // a digit for each number up to 15
    return float(bit_counts >> 4 * samples & 7) / 4;
  }

  [[nodiscard]] const vec4* tone_mapped(const Film& film) const;
  [[nodiscard]] FilmSample composite_pixel(size_t first, size_t end, const Film* film, int glass_rank) const;
  [[nodiscard]] FilmSample composite_sample(size_t first, size_t end, uint32_t sample) const;

  std::vector<Style> styles_;
  mutable std::vector<vec4> tone_mapped_;
  bool has_layers_ = false;
  bool has_extras_ = false;
  vec3 fog_color_{0};
};

}  // namespace limn
