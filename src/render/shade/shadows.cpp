#include "render/shade/shadows.h"

#include "base/stopwatch.h"
#include "render/raster/rasteriser.h"

namespace limn {

ShadowInputs shadow_inputs(const Frame& frame) {
  const std::vector<Light>& lights = frame.shot.world->lights;
  const View& view = frame.shot.view;
  return {.drawables = Versioned(frame.drawables),
          .lights = std::vector<ShadowSource>(lights.begin(), lights.end()),
          .focus = focus_region(view, frame.drawables.bounds()),
          .finest = std::max(view.size.x, view.size.y) > 512 ? 2048 : 1024};
}

void draw_shadow_maps(Gpu& gpu, const ShadowInputs& inputs, ShadowAtlas& atlas) {
  const Stopwatch stopwatch("shadows");
  const ShadowExtent extent{.instances = inputs.drawables->instances(),
                            .bounds = inputs.drawables->bounds(),
                            .focus = inputs.focus,
                            .finest = inputs.finest};
  atlas.fits.clear();
  for (const ShadowSource& light : inputs.lights) atlas.fits.push_back(fit_shadow(light, extent));
  const ivec2 size = pack_shadows(atlas.fits);
  if (size.x == 0) {
    atlas.target = {};
    return;
  }
  // The texture's size enters the lookups, so it must not depend on what earlier frames needed.
  atlas.target.use_exactly(size, {GL_DEPTH_COMPONENT32F});
  atlas.target.clear();
  const gl::Texture& depths = atlas.target.texture(0);
  depths.set(GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  depths.set(GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
  depths.set(GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  depths.set(GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  DrawList list;
  for (size_t i = 0; i < atlas.fits.size(); ++i) {
    const ShadowFit& fit = atlas.fits[i];
    const double range = fit.kind == ShadowKind::Parallel ? 0 : inputs.lights[i].range;
    for (int cell = 0; cell < fit.cells; ++cell) {
      Frustum frustum = cell_frustum(fit, cell);
      if (range > 0) frustum.end_at(range);
      list.build(gpu, *inputs.drawables, PassKind::Occlusion, fit.origin, &frustum);
      if (list.draws().empty()) continue;
      const ivec2 corner = fit.corner + ivec2(cell * fit.size, 0);
      gl::set_viewport({corner, corner + fit.size});
      rasterise(gpu, list, frustum, {RasterOutput::Depth});
    }
  }
  glFinish();
}

}  // namespace limn
