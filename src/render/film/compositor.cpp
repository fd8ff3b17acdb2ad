#include "render/film/compositor.h"

#include "render/raster/rasteriser.h"
#include "render/resources/materials.h"

namespace limn {

void Compositor::describe(const Scene& scene, const Drawables& drawables, std::span<const Draw> draws) {
  has_extras_ = scene.fog || drawables.has(BlendMode::Glass) || drawables.has(BlendMode::ClearGlass);
  fog_color_ = scene.fog ? scene.fog->color : vec3(0);
  has_layers_ = std::ranges::any_of(drawables.batches(), is_layered);
  styles_.clear();
  for (const Draw& draw : draws) {
    const BlendMode blend_mode = drawables.batches()[draw.batch].blend_mode;
    const bool is_lit = !is_unlit(*draw.instance);
    styles_.push_back({.blend_mode = blend_mode,
                       .is_lit = is_lit,
                       .has_alpha = {false, draw.instance->material->blends()},
                       .is_simple = is_lit && !scene.fog});
  }
  const bool is_sky = scene.background.kind == BackgroundKind::Environment;
  styles_.push_back({.blend_mode = BlendMode::Blend, .is_lit = is_sky, .has_alpha = {true, true}, .is_simple = is_sky});
}

const vec4* Compositor::tone_mapped(const Film& film) const {
  tone_mapped_.resize(std::max(tone_mapped_.size(), fragments.size()));
  tonemap(film.curve, film.exposure, std::span(results[0]).first(fragments.size()), tone_mapped_.data());
  return tone_mapped_.data();
}

FilmSample Compositor::composite_sample(size_t first, size_t end, uint32_t sample) const {
  FilmSample light;
  vec3 visible(1);
  constexpr float hidden = 1e-20F;  // less would soon be denormal, which is slow
  for (size_t i = first; i < end && largest(visible) > hidden; ++i) {
    if ((fragments[i].samples & sample) == 0) continue;
    const Style style = styles_[fragments[i].draw];
    const vec3 color = results[0][i];
    const float alpha = style.has_alpha[fragments[i].is_layer] ? results[0][i].a : 1;
    const vec4 extra = has_extras_ ? results[1][i] : vec4(0);
    const float unfogged = alpha * (1 - extra.a);
    if (style.blend_mode == BlendMode::Multiply) {
      visible *= glm::mix(vec3(1), glm::clamp(color, 0.0F, 1.0F), unfogged);
      continue;
    }
    light.add_surface(color, unfogged, visible, style.is_lit);
    if (style.blend_mode == BlendMode::Add) continue;
    light.unlit += visible * fog_color_ * (alpha - unfogged);
    // Refracting glass has brought what is behind it along, all but the background.
    if (style.blend_mode == BlendMode::Glass) light.transmittance += visible * vec3(extra) * unfogged;
    visible *= 1 - alpha + (style.blend_mode == BlendMode::ClearGlass ? vec3(extra) * unfogged : vec3(0));
  }
  light.transmittance += visible;
  return light;
}

FilmSample Compositor::composite_pixel(size_t first, size_t end, const Film* film, int glass_rank) const {
  FilmSample sum;
  for (uint32_t left = Fragment::all_samples; left != 0;) {
    // Samples that the same fragments cover are mixed once.
    const uint32_t sample = left & -left;
    uint32_t alike = left;
    size_t start = first;
    for (size_t i = first; i < end; ++i) {
      const bool covers = (fragments[i].samples & sample) != 0;
      alike &= covers ? fragments[i].samples : ~uint32_t(fragments[i].samples);
      if (covers && refracts(fragments[i]) && int(fragments[i].glass_rank) <= glass_rank) start = i + 1;
    }
    const FilmSample light = composite_sample(start, end, sample);
    sum.add(film != nullptr ? film->tone_mapped(light) : light, share_of(alike));
    left &= ~alike;
  }
  return sum;
}

}  // namespace limn
