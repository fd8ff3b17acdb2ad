#include "render/trace/traced_scene.h"

#include "base/stopwatch.h"
#include "render/focus.h"
#include "render/shading.h"

namespace limn {

void TracedScene::update_skies(const Drawables& drawables) {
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
  const Environment& environment = drawables.scene().environment;
  const vec3 uniform = uniform_radiance(drawables.scene(), drawables.world());
  skies_.clear();
  for (const Batch& batch : drawables.batches()) {
    const Panorama& own = batch.example->material->environment;
    skies_.push_back(sky_of(own ? Environment{own, vec3(1)} : environment, uniform));
  }
  skies_.push_back(sky_of(environment, uniform));
  backdrop_.reset();
  if (rays_show_background(drawables.scene())) backdrop_ = sky_of(environment, environment_color(environment));
}

void TracedScene::update(Gpu& gpu, WaveShader& shader, const Drawables& drawables, const View& view) {
  // Floats are finest around the origin, so it lies at what the camera looks at.
  const std::optional<Sphere> focus = focus_region(view, drawables.bounds());
  const dvec3 centre = drawables.bounds().radius() > 0 ? drawables.bounds().centre() : view.eye;
  const dvec3 origin = focus ? focus->centre : centre;
  make_resident(gpu, drawables);
  list_.build(gpu, drawables, Purpose::Color, origin, nullptr);

  Hash key = Hash().add(drawables.fingerprint()).add(origin);
  if (drawables.stroke_margin() > 0) key.add(view.eye).add(view.axes).add(view.focal);
  if (!geometry_ || key.value() != geometry_key_) {
    geometry_.reset();
    geometry_ = std::make_unique<RayGeometry>(list_, view);
    geometry_key_ = key.value();
  }
  rays_ = std::make_unique<RayScene>(list_, *geometry_);
  emitters_ = std::make_unique<Emitters>(gpu, shader, *rays_);
  lights_ = std::make_unique<LightSampler>(drawables.world().lights, *emitters_, origin);
  update_skies(drawables);
}

}  // namespace limn
