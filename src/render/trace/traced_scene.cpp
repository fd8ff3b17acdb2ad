#include "render/trace/traced_scene.h"

#include "base/stopwatch.h"
#include "render/raster/focus.h"
#include "render/shade/environment.h"

namespace limn {

void TracedScene::update_skies(const Shot& shot, const Drawables& drawables) {
  const Stopwatch stopwatch("sky");
  auto earlier = std::exchange(maps_, {});
  const auto sky_of = [&](const Environment& environment, const vec3& uniform) {
    const Panorama& panorama = environment.panorama;
    if (!panorama) return Sky(nullptr, environment, uniform);
    std::shared_ptr<const SkyMap>& map = maps_[panorama->serial];
    if (!map) map = earlier[panorama->serial];
    if (!map) map = std::make_shared<SkyMap>(panorama->decode());
    return Sky(map.get(), environment, uniform);
  };
  const Environment& environment = shot.scene->environment;
  const vec3 uniform = uniform_radiance(*shot.scene, *shot.world);
  skies_.clear();
  for (const Batch& batch : drawables.batches()) {
    const Panorama& own = batch.example->material->environment;
    skies_.push_back(sky_of(own ? Environment{own, vec3(1)} : environment, uniform));
  }
  skies_.push_back(sky_of(environment, uniform));
  backdrop_.reset();
  if (rays_show_background(*shot.scene)) backdrop_ = sky_of(environment, environment_color(environment));
}

void TracedScene::update(const Shot& shot, const Drawables& drawables) {
  const View& view = shot.view;
  scene_ = shot.scene.get();
  // Floats are finest around the origin, so it lies at what the camera looks at.
  const std::optional<Sphere> focus = focus_region(view, drawables.bounds());
  const dvec3 centre = drawables.bounds().radius() > 0 ? drawables.bounds().centre() : view.eye;
  const dvec3 origin = focus ? focus->centre : centre;
  gpu_.meshes.require(drawables.meshes());
  list_.build(gpu_, drawables, PassKind::Color, origin, nullptr);
  const View stroke_view = drawables.stroke_margin() > 0 ? view : View();
  const RayGeometry& geometry =
      trees_.get(gpu_, {.drawables = Versioned(drawables), .origin = origin, .stroke_view = stroke_view});
  rays_ = std::make_unique<RayScene>(list_, geometry);
  emitters_ = std::make_unique<Emitters>(shader_, *rays_);
  lights_ = std::make_unique<LightSampler>(shot.world->lights, *emitters_, origin);
  update_skies(shot, drawables);
}

}  // namespace limn
