#include "render/tile_renderer.h"

#include "base/stopwatch.h"
#include "render/screen_occlusion.h"

namespace limn {

bool TileRenderer::needs_overview(const Drawables& drawables) {
  return drawables.has(Role::Glass) || drawables.scene().ambient_occlusion;
}

void TileRenderer::shade(Gpu& gpu, const Illumination& illumination,
                         const std::function<bool(const Fragment&)>& chosen) {
  const auto use = [&](uint32_t batch) -> auto& { return use_shading(gpu, illumination, batch); };
  shader_.run(list_, shaded_.fragments, use, std::span(shaded_.results).first(illumination.extras ? 2 : 1), chosen);
}

void TileRenderer::shade_glass(Gpu& gpu, Illumination illumination, const TileRenderer* overview) {
  const int highest = Backdrops::rank(shaded_);
  shade(gpu, illumination, [&](const Fragment& fragment) { return !shaded_.refracts(fragment); });
  if (overview == nullptr) backdrops_.reset();
  illumination.inputs.emplace_back();
  for (int rank = std::max(highest, 0); rank >= 0; --rank) {
    if (overview == nullptr)
      backdrops_.make(rank, shaded_, illumination.frustum, Film(list_.drawables().scene()).exposure);
    illumination.inputs.back() = (overview != nullptr ? overview : this)->backdrops_.input(rank, list_.origin());
    shade(gpu, illumination,
          [&](const Fragment& fragment) { return shaded_.refracts(fragment) && fragment.glass_rank == rank; });
  }
}

void TileRenderer::draw(Gpu& gpu, const Drawables& drawables, const View& view, const ShadowAtlas& shadows,
                        const Rect& rect, const TileRenderer* overview,
                        const std::function<void(const Shaded&)>& resolve) {
  const Scene& scene = drawables.scene();
  const DepthRange depths = depth_range(view, drawables.bounds());
  const Frustum& frustum = frustum_.emplace(view, rect, depths);
  const Frustum with_strokes(view, rect.grown(drawables.stroke_margin()), depths);
  list_.build(gpu, drawables, Purpose::Color, view.eye, &with_strokes);
  visibility_.draw(gpu, list_, frustum, scene.output.quality == Quality::Draft ? 1 : 2);
  lights_.prepare(drawables.world().lights, shadows, frustum);
  shaded_.describe(list_);

  Illumination illumination{list_, lights_, frustum, shaded_.has_extras(), {}};
  const TileRenderer& whole = overview != nullptr ? *overview : *this;
  if (scene.ambient_occlusion && whole.frustum_) {
    illumination.inputs.push_back(screen_occlusion(*scene.ambient_occlusion, whole.visibility_, *whole.frustum_, view));
  }
  // Bands that stay in the cache, unless glass needs all that is around it.
  const bool refracts = drawables.has(Role::Glass);
  const size_t band = refracts && overview == nullptr ? SIZE_MAX : 48'000;
  for (int row = 0; row < rect.size().y;) {
    shaded_.fragments.clear();
    row = visibility_.collect(gpu, row, band, has_shaded_background(scene), shaded_.fragments);
    drew_ |= !shaded_.fragments.empty();
    if (refracts) {
      shade_glass(gpu, illumination, overview);
    } else {
      shade(gpu, illumination, {});
    }
    const Stopwatch stopwatch("resolve");
    resolve(shaded_);
  }
}

}  // namespace limn
