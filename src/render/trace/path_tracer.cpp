#include "render/trace/path_tracer.h"

#include "render/film/glare.h"
#include "render/shade/background.h"

namespace limn {
namespace {

constexpr int block_side = AdaptiveSampler::block_side;
constexpr int margin = (Denoiser::reach + block_side - 1) / block_side * block_side;

Rect in_whole_blocks(const Rect& rect, ivec2 size) {
  const Rect clipped = rect.clipped({ivec2(0), size});
  return {clipped.low / block_side * block_side,
          glm::min((clipped.high + block_side - 1) / block_side * block_side, size)};
}

/// Outside it, only a background that needs no rays is seen.
Rect region_to_trace(const Frame& frame, const View& view) {
  const Shot& shot = frame.shot;
  if (rays_show_background(*shot.scene) || view.aperture > 0 || shot.shutter > 0) return view.whole();
  Rect covered = frame.drawables.covered(view);
  if (shot.ground) {
    const GroundPatch patch = traced_patch(shot);
    covered = covered.joined(
        screen_rect(view, {{patch.low.x, patch.height, patch.low.y}, {patch.high.x, patch.height, patch.high.y}}));
  }
  return covered.empty() ? covered : in_whole_blocks(covered.grown(2), view.size);
}

}  // namespace

void PathTracer::filter_rows(const Frame& frame, Team& team, const Rect& rows, const Rect& rect,
                             Image<FilmSample>& image) {
  // Who asks for more samples wants detail, which the filter would take for noise.
  const float strictness =
      std::clamp(std::sqrt(float(sample_count(frame.shot)) / 16), 1.0F, 4.0F) / roominess(*frame.shot.scene);
  Image<vec3> light(window_.tallies.size, vec3(0));
  Image<vec3> shade(window_.tallies.size, vec3(0));
  for (const Signal signal :
       {Signal::BodyDirect, Signal::BodyIndirect, Signal::TopDirect, Signal::TopIndirect, Signal::Faint}) {
    denoiser_.add_filtered(window_.tallies, signal, strictness, team, light);
  }
  denoiser_.add_filtered(window_.tallies, Signal::Shade, strictness, team, shade);
  const bool shows_sky = rays_show_background(*frame.shot.scene);
  for (int y = rows.low.y; y < rows.high.y; ++y) {
    for (int x = rows.low.x; x < rows.high.x; ++x) {
      const ivec2 at = ivec2(x, y) - window_.rect.low;
      const Tally& tally = window_.tallies.at(at.x, at.y);
      const auto samples = float(tally.samples);
      const vec3 open = tally.transmittance.total / samples;
      FilmSample& pixel = image.at(x - rect.low.x, y - rect.low.y);
      pixel = {.lit = light.at(at.x, at.y) + tally[Signal::Sharp].total / samples,
               .lit_coverage = tally.lit_coverage / samples,
               .unlit = tally.unlit.total / samples,
               .transmittance = glm::clamp(open - shade.at(at.x, at.y), vec3(0), open)};
      if (!shows_sky) continue;
      pixel.lit += pixel.transmittance * tally.sky / glm::max(tally.transmittance.total, 1e-20F);
      pixel.lit_coverage += largest(open);
      pixel.transmittance = vec3(0);
    }
  }
}

void PathTracer::add_background(const Frame& frame, const View& view, const Rect& rect, Image<FilmSample>& image) {
  const Scene& scene = *frame.shot.scene;
  const Frustum frustum(view, rect, {0.5, 1});
  Fragments fragments;
  for (int y = 0; y < image.size.y; ++y) {
    for (int x = 0; x < image.size.x; ++x) {
      if (image.at(x, y).transmittance == vec3(0)) continue;
      fragments.push_back(Fragment::of_background(x, y, scene_.list().draws().size(), Fragment::all_samples));
    }
  }
  std::vector<vec4> colors;
  const auto use = [&](uint32_t) -> auto& { return use_background(gpu_, scene, frustum, false); };
  background_shader_.run(gpu_, scene_.list(), fragments, use, {&colors, 1});
  const bool is_sky = scene.background.kind == BackgroundKind::Environment;
  for (size_t i = 0; i < fragments.size(); ++i) {
    FilmSample& pixel = image.at(fragments[i].column(), fragments[i].row());
    pixel.add_surface(colors[i], colors[i].a, pixel.transmittance, is_sky);
    pixel.transmittance *= 1 - colors[i].a;
  }
}

Image<FilmSample> PathTracer::trace(const Frame& frame, const View& view, const Rect& rect) {
  Team team(frame.threads);
  AdaptiveSampler sampler(gpu_, frame, view.size, scene_, shader_, team);
  Image<FilmSample> image(rect.size(), FilmSample::empty());
  const Rect region = region_to_trace(frame, view);
  const Rect wanted = rect.clipped(region);
  const Rect needed = in_whole_blocks(wanted.grown(margin), view.size).clipped(region);
  constexpr int window_pixels = 260'000;
  const int window_rows = std::max(window_pixels / std::max(needed.size().x, 1) / block_side * block_side, 3 * margin);
  window_.rect = {needed.low, {needed.high.x, needed.low.y}};
  window_.tallies.pixels.clear();
  if (!wanted.empty()) window_.tallies.pixels.reserve(std::min(needed.area(), size_t(window_rows) * needed.size().x));
  for (int done = wanted.low.y; !wanted.empty() && done < wanted.high.y;) {
    // The band keeps the rows that the filter still needs.
    const int top = std::max(done - margin, needed.low.y) / block_side * block_side;
    window_.tallies.pixels.erase(
        window_.tallies.pixels.begin(),
        window_.tallies.pixels.begin() + ptrdiff_t{top - window_.rect.low.y} * needed.size().x);
    const int sampled = window_.rect.high.y;
    window_.rect = {{needed.low.x, top}, {needed.high.x, std::min(top + window_rows, needed.high.y)}};
    window_.tallies.size = window_.rect.size();
    window_.tallies.pixels.resize(window_.rect.area());
    sampler.sample({{needed.low.x, sampled}, window_.rect.high}, window_);
    const int end =
        window_.rect.high.y == needed.high.y ? wanted.high.y : std::min(window_.rect.high.y - margin, wanted.high.y);
    filter_rows(frame, team, {{wanted.low.x, std::exchange(done, end)}, {wanted.high.x, end}}, rect, image);
  }
  if (has_shaded_background(*frame.shot.scene) && !rays_show_background(*frame.shot.scene)) {
    if (geometry_moves(frame)) scene_.update(frame.shot, frame.drawables);
    add_background(frame, view, rect, image);
  }
  return image;
}

bool PathTracer::paint(const Frame& frame, Canvas& canvas) {
  const Image<FilmSample> light = trace(frame, frame.shot.view.resized(canvas.picture_size), canvas.rect);
  const Film film(frame.scene());
  if (!canvas.linear.pixels.empty())
    std::ranges::transform(light.pixels, canvas.linear.pixels.begin(),
                           [&](const FilmSample& each) { return film.pixel(each); });
  if (!canvas.display.pixels.empty()) {
    Image<float> brightness(light.size);
    for (size_t i = 0; i < light.pixels.size(); ++i) {
      canvas.display.pixels[i] = film.pixel(film.tone_mapped(light.pixels[i]));
      brightness.pixels[i] = largest(light.pixels[i].lit) * film.exposure;
    }
    smooth_glare(canvas.display, brightness);
  }
  return std::ranges::any_of(light.pixels, [](const FilmSample& each) {
    return each.transmittance != vec3(1) || each.lit + each.unlit != vec3(0);
  });
}

Painter PathTracer::painter(const Frame& frame) {
  if (!geometry_moves(frame)) scene_.update(frame.shot, frame.drawables);
  return {.paint = [&](Canvas& canvas) { return paint(frame, canvas); }, .margin = glare_reach};
}

}  // namespace limn
