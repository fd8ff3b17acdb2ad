#include "render/deferred.h"

#include "base/stopwatch.h"
#include "image/srgb.h"
#include "render/shade/screen_occlusion.h"

namespace limn {
namespace {

Rect region_to_draw(const Frame& frame, const View& view) {
  if (has_shaded_background(frame.scene())) return view.whole();
  const Rect covered = frame.drawables.covered(view);
  if (covered.empty() || !frame.drawables.has(BlendMode::Glass)) return covered;
  return covered.grown(view.size.y / 16).clipped(view.whole());  // the blur behind glass needs some of the emptiness
}

}  // namespace

Painter DeferredRenderer::painter(Gpu& gpu, const Frame& frame, const ShadowAtlas& shadows) {
  auto paint_canvas = [&, overview = std::shared_ptr<DeferredRenderer>()](Canvas& canvas) mutable {
    const Context context{.gpu = gpu, .frame = frame, .shadows = shadows, .overview = overview.get()};
    if (!canvas.is_overview) return paint(context, canvas);
    overview = std::make_shared<DeferredRenderer>();
    return overview->paint(context, canvas);
  };
  return {.paint = paint_canvas,
          .needs_overview = frame.drawables.has(BlendMode::Glass) || frame.scene().ambient_occlusion,
          .finishes = region_to_draw(frame, frame.shot.view)};
}

bool DeferredRenderer::paint(const Context& context, Canvas& canvas) {
  const View view = context.frame.shot.view.resized(canvas.picture_size);
  const Film film(context.frame.scene());
  if (canvas.finished != nullptr) {
    const auto to_bytes = [corner = &canvas.finished->at(canvas.rect.low.x, canvas.rect.low.y), film,
                           &srgb = srgb_tables(), width = size_t(view.size.x)](int x, int y, const FilmSample& sample) {
      corner[y * width + x] = to_rgba8(film.pixel(sample), srgb);
    };
    return draw(context, view, canvas.rect, [&] { compositor_.resolve(&film, to_bytes); });
  }
  const Rect covered = region_to_draw(context.frame, view).clipped(canvas.rect);
  const auto into = [&](FloatImage& image) {
    return [&image, &film, shift = covered.low - canvas.rect.low](int x, int y, const FilmSample& sample) {
      image.at(x + shift.x, y + shift.y) = film.pixel(sample);
    };
  };
  return !covered.empty() && draw(context, view, covered, [&] {
    if (!canvas.display.pixels.empty()) compositor_.resolve(&film, into(canvas.display));
    if (!canvas.linear.pixels.empty()) compositor_.resolve(nullptr, into(canvas.linear));
  });
}

bool DeferredRenderer::draw(const Context& context, const View& view, const Rect& rect,
                            const std::function<void()>& resolve) {
  const auto& [gpu, frame, shadows, overview] = context;
  const Scene& scene = frame.scene();
  const Drawables& drawables = frame.drawables;
  const DepthRange depths = depth_range(view, drawables.bounds());
  const Frustum& frustum = frustum_.emplace(view, rect, depths);
  const Frustum with_strokes(view, rect.grown(drawables.stroke_margin()), depths);
  list_.build(gpu, drawables, PassKind::Color, view.eye, &with_strokes);
  visibility_.draw(gpu, list_, frustum, scene.output.quality == Quality::Draft ? 1 : 2);
  lights_.prepare(frame.shot.world->lights, shadows, frustum);
  compositor_.describe(scene, drawables, list_.draws());

  Illumination illumination{.frame = frame,
                            .list = list_,
                            .lights = lights_,
                            .frustum = frustum,
                            .extras = compositor_.has_extras(),
                            .inputs = {}};
  const DeferredRenderer& whole = overview != nullptr ? *overview : *this;
  if (scene.ambient_occlusion && whole.frustum_)
    illumination.inputs.push_back(screen_occlusion(*scene.ambient_occlusion, whole.visibility_, *whole.frustum_, view));
  const bool refracts = drawables.has(BlendMode::Glass);
  const size_t band =
      refracts && overview == nullptr ? SIZE_MAX : gpu.profile.band_fragments;  // glass reads all around it
  bool drew = false;
  for (int row = 0; row < rect.size().y;) {
    compositor_.fragments.clear();
    row = visibility_.collect(gpu, row, band, has_shaded_background(scene), compositor_.fragments);
    drew |= !compositor_.fragments.empty();
    if (refracts) {
      shade_through_glass(context, illumination);
    } else {
      shade(gpu, illumination, {});
    }
    const Stopwatch stopwatch("resolve");
    resolve();
  }
  return drew;
}

void DeferredRenderer::shade(Gpu& gpu, const Illumination& illumination,
                             const std::function<bool(const Fragment&)>& chosen) {
  const auto use = [&](uint32_t batch) -> auto& { return use_shading(gpu, illumination, batch); };
  shader_.run(gpu, list_, compositor_.fragments, use, std::span(compositor_.results).first(illumination.extras ? 2 : 1),
              chosen);
}

void DeferredRenderer::shade_through_glass(const Context& context, Illumination illumination) {
  const auto refracts = [&](const Fragment& fragment) { return compositor_.refracts(fragment); };
  const int highest = TransmissionImages::rank(compositor_.fragments, refracts);
  shade(context.gpu, illumination, std::not_fn(refracts));
  const bool is_whole = context.overview == nullptr;
  if (is_whole) transmission_.reset();
  illumination.inputs.emplace_back();
  for (int rank = std::max(highest, 0); rank >= 0; --rank) {
    if (is_whole) {
      const Stopwatch stopwatch("glass");
      transmission_.set(rank, behind_glass(rank, illumination), illumination.frustum);
    }
    illumination.inputs.back() = (is_whole ? this : context.overview)->transmission_.input(rank, list_.origin());
    shade(context.gpu, illumination,
          [&](const Fragment& fragment) { return refracts(fragment) && fragment.glass_rank == rank; });
  }
}

FloatImage DeferredRenderer::behind_glass(int rank, const Illumination& illumination) const {
  constexpr float brightest_half = 6e4;
  const float exposure = Film(illumination.frame.scene()).exposure;
  FloatImage image(illumination.frustum.rect().size(), vec4(0));
  const auto store = [&](int x, int y, const FilmSample& sample) {
    image.at(x, y) =
        vec4(glm::min(sample.lit + sample.unlit / exposure, brightest_half), 1 - largest(sample.transmittance));
  };
  compositor_.resolve(nullptr, store, rank);
  return image;
}

}  // namespace limn
