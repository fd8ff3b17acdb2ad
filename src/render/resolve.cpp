#include "render/resolve.h"

#include "render/materials.h"
#include "render/raster.h"

namespace limn {

Film::Film(const Scene& scene)
    : curve(scene.output.tonemap),
      exposure(std::exp2(scene.output.exposure)),
      background(scene.background.color),
      opaque(scene.background.kind == BackgroundKind::Color) {}

void Shaded::describe(const DrawList& list) {
  const Drawables& drawables = list.drawables();
  const Scene& scene = drawables.scene();
  has_extras_ = scene.fog || drawables.has(Role::Glass) || drawables.has(Role::ClearGlass);
  fog_color_ = scene.fog ? scene.fog->color : vec3(0);
  has_layers_ = std::ranges::any_of(drawables.batches(), is_layered);
  styles_.clear();
  for (const Draw& draw : list.draws()) {
    const Role role = drawables.batches()[draw.batch].role;
    const bool plain = is_unlit(*draw.instance);
    styles_.push_back({role, plain, {false, draw.instance->material->blends()}, !plain && !scene.fog});
  }
  const bool is_sky = scene.background.kind == BackgroundKind::Environment;
  styles_.push_back({Role::Blend, !is_sky, {true, true}, is_sky});
}

const vec4* Shaded::developed(const Film& film) const {
  developed_.resize(std::max(developed_.size(), fragments.size()));
  tonemap(film.curve, film.exposure, std::span(results[0]).first(fragments.size()), developed_.data());
  return developed_.data();
}

Mix Shaded::mix_sample(size_t first, size_t end, uint32_t sample) const {
  Mix mix;
  vec3 open(1);
  constexpr float hidden = 1e-20F;  // less would soon be denormal, which is slow
  for (size_t i = first; i < end && largest(open) > hidden; ++i) {
    if ((fragments[i].samples & sample) == 0) continue;
    const Style style = styles_[fragments[i].draw];
    const vec3 color = results[0][i];
    const float alpha = style.has_alpha[fragments[i].is_layer] ? results[0][i].a : 1;
    const vec4 extra = has_extras_ ? results[1][i] : vec4(0);
    const float unfogged = alpha * (1 - extra.a);
    if (style.role == Role::Multiply) {
      open *= glm::mix(vec3(1), glm::clamp(color, 0.0F, 1.0F), unfogged);
      continue;
    }
    (style.plain ? mix.plain : mix.lit) += open * color * unfogged;
    if (!style.plain) mix.lit_share += largest(open) * unfogged;
    if (style.role == Role::Add) continue;
    mix.plain += open * fog_color_ * (alpha - unfogged);
    // Refracting glass has brought what is behind it along, all but the background.
    if (style.role == Role::Glass) mix.open += open * vec3(extra) * unfogged;
    open *= 1 - alpha + (style.role == Role::ClearGlass ? vec3(extra) * unfogged : vec3(0));
  }
  mix.open += open;
  return mix;
}

Mix Shaded::mix_pixel(size_t first, size_t end, const Film* film, int glass_rank) const {
  Mix sum;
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
    const Mix mix = mix_sample(start, end, sample);
    sum.add(film != nullptr ? film->developed(mix) : mix, share_of(alike));
    left &= ~alike;
  }
  return sum;
}

}  // namespace limn
