#pragma once

#include "render/draw_list.h"
#include "render/fragments.h"
#include "render/tonemap.h"

namespace limn {

/// The light in a pixel or a sample, with what is tone mapped kept apart from what comes out as written.
struct Mix {
  vec3 lit{0};  // radiance, times the share of the pixel that it comes from
  float lit_share = 0;
  vec3 plain{0};
  vec3 open{0};  // how much of the background shows, in each colour

  void add(const Mix& other, float weight) {
    lit += other.lit * weight;
    lit_share += other.lit_share * weight;
    plain += other.plain * weight;
    open += other.open * weight;
  }
};

/// Turns light into pixels.
struct Film {
  explicit Film(const Scene& scene);

  ToneMap curve;
  float exposure;
  vec3 background;
  bool opaque;

  [[nodiscard]] Mix developed(const Mix& mix) const {
    const float share = std::min(mix.lit_share, 1.0F);
    return {vec3(0), 0, share > 0 ? mix.plain + tonemap(curve, mix.lit * (exposure / share)) * share : mix.plain,
            mix.open};
  }

  /// Premultiplied. Light that has not been developed stays linear.
  [[nodiscard]] vec4 pixel(const Mix& mix) const {
    const vec3 color = mix.plain + mix.lit * exposure;
    if (opaque) return {color + mix.open * background, 1};
    // One alpha cannot tint what is behind. This is the colour that comes out right over white.
    const float open = smallest(mix.open);
    return {color + mix.open - open, std::clamp(std::max(1 - open, largest(mix.plain + mix.open - open)), 0.0F, 1.0F)};
  }
};

/// Shaded fragments, and how each joins what is behind it.
class Shaded {
 public:
  Fragments fragments;
  std::array<std::vector<vec4>, 2> results;  // the outputs of shaders/shade.frag

  /// Call before the fragments of a new list are resolved.
  void describe(const DrawList& list);
  [[nodiscard]] bool has_extras() const { return has_extras_; }
  [[nodiscard]] bool refracts(const Fragment& fragment) const { return styles_[fragment.draw].role == Role::Glass; }

  /// Calls `sink(x, y, mix)` for each pixel that has fragments. With a film, each surface is tone mapped before the
  /// samples are averaged, or highlights would alias. Leaves out refracting glass up to `glass_rank`, and all before
  /// it.
  template <class Sink>
  void resolve(const Film* film, const Sink& sink, int glass_rank = -1) const {
    const vec4* colors = film != nullptr ? developed(*film) : results[0].data();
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
        sink(front.column(), front.row(), mix_pixel(first, end, film, glass_rank));
      } else if (film != nullptr) {
        sink(front.column(), front.row(), Mix{vec3(0), 0, color, vec3(1 - share)});
      } else {
        sink(front.column(), front.row(), Mix{color, share, vec3(0), vec3(1 - share)});
      }
      first = end;
    }
  }

 private:
  struct Style {
    Role role;
    bool plain;
    std::array<bool, 2> has_alpha;  // by Fragment::is_layer
    bool is_simple;                 // lit and not fogged
  };

  static float share_of(uint32_t samples) {
    return float(0x4332322132212110 >> 4 * samples & 7) / 4;
  }  // counts the bits

  [[nodiscard]] const vec4* developed(const Film& film) const;
  [[nodiscard]] Mix mix_pixel(size_t first, size_t end, const Film* film, int glass_rank) const;
  [[nodiscard]] Mix mix_sample(size_t first, size_t end, uint32_t sample) const;

  std::vector<Style> styles_;
  mutable std::vector<vec4> developed_;
  bool has_layers_ = false;
  bool has_extras_ = false;
  vec3 fog_color_{0};
};

}  // namespace limn
