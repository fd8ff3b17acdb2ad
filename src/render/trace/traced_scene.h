#pragma once

#include "render/trace/light_sampler.h"

namespace limn {

/// One moment of a scene, ready for rays. Trees and panoramas are kept from one moment to the next.
class TracedScene {
 public:
  /// `drawables` must last until the next call.
  void update(Gpu& gpu, WaveShader& shader, const Drawables& drawables, const View& view);

  [[nodiscard]] const Scene& scene() const { return list_.drawables().scene(); }
  [[nodiscard]] const DrawList& list() const { return list_; }
  [[nodiscard]] const RayScene& rays() const { return *rays_; }
  [[nodiscard]] const LightSampler& lights() const { return *lights_; }
  /// What lights the scene, and what lights a batch, whose material may have surroundings of its own.
  [[nodiscard]] const Sky& sky() const { return skies_.back(); }
  [[nodiscard]] const Sky& sky(uint32_t batch) const { return skies_[batch]; }
  /// The environment if rays show it as the background, or null.
  [[nodiscard]] const Sky* backdrop() const { return backdrop_ ? &*backdrop_ : nullptr; }

 private:
  void update_skies(const Drawables& drawables);

  DrawList list_;
  uint64_t geometry_key_ = 0;
  std::unique_ptr<RayGeometry> geometry_;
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
