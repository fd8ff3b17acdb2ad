#pragma once

#include "render/raster/staging.h"
#include "render/trace/light_sampler.h"

namespace limn {

/// One moment of a scene, ready for rays. Trees and panoramas are kept from one moment to the next.
class TracedScene {
 public:
  TracedScene(Gpu& gpu, WaveShader& shader) : gpu_(gpu), shader_(shader) {}

  /// The arguments must last until the next call.
  void update(const Shot& shot, const Drawables& drawables);

  [[nodiscard]] const Scene& scene() const { return *scene_; }
  [[nodiscard]] const DrawList& list() const { return list_; }
  [[nodiscard]] const RayScene& rays() const { return *rays_; }
  [[nodiscard]] const LightSampler& lights() const { return *lights_; }
  /// What lights the scene, and what lights a batch, whose material may have surroundings of its own.
  [[nodiscard]] const Sky& sky() const { return skies_.back(); }
  [[nodiscard]] const Sky& sky(uint32_t batch) const { return skies_[batch]; }
  /// The environment if rays show it as the background, or null.
  [[nodiscard]] const Sky* backdrop() const { return backdrop_ ? &*backdrop_ : nullptr; }

 private:
  void update_skies(const Shot& shot, const Drawables& drawables);

  Gpu& gpu_;
  WaveShader& shader_;
  const Scene* scene_ = nullptr;
  DrawList list_;
  RayTrees trees_;
  std::unique_ptr<RayScene> rays_;
  std::unique_ptr<Emitters> emitters_;
  std::unique_ptr<LightSampler> lights_;
  std::map<uint64_t, std::shared_ptr<const SkyMap>> maps_;  // by the panorama's serial
  std::vector<Sky> skies_;
  std::optional<Sky> backdrop_;
};

/// Whether the background is the environment just as rays meet it.
inline bool rays_show_background(const Scene& scene) {
  return scene.background.kind == BackgroundKind::Environment && scene.background.blur == 0;
}

}  // namespace limn
