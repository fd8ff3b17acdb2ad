#pragma once

#include "render/trace/ray_scene.h"

namespace limn {

/// What is left of light after so far through a material's volume, by Beer's law.
inline vec3 transmittance(const Material& material, float distance) {
  if (material.attenuation_distance <= 0) return vec3(1);
  return glm::pow(glm::max(material.attenuation_color, 1e-8F), vec3(distance / material.attenuation_distance));
}

/// The solids of glass that a path is inside. Where they overlap, the one that it entered last counts.
class Media {
 public:
  /// Null in the open air.
  [[nodiscard]] const Material* current() const { return count_ > 0 ? inside_[count_ - 1] : nullptr; }
  [[nodiscard]] bool contains(const Material* material) const {
    return std::find(inside_.begin(), inside_.begin() + count_, material) != inside_.begin() + count_;
  }

  /// Beyond a solid's surface.
  [[nodiscard]] Media crossed(const RayScene& rays, const RayHit& hit) const {
    Media beyond = *this;
    const Material* material = rays.of(hit.draw).material;
    if (hit.also_leaves != RayHit::none) beyond.leave(rays.of(hit.also_leaves).material);
    if (hit.is_front) {
      beyond.count_ = std::min(beyond.count_, capacity - 1);
      beyond.inside_[beyond.count_++] = material;
    } else {
      beyond.leave(material);
    }
    return beyond;
  }

  /// `shift` is the wavelength's, as in CameraSample.
  static float refractive_index(const Material* material, float shift) {
    if (material == nullptr) return 1;
    const float ior = material->ior < 1 ? 1e3F : material->ior;  // glTF writes an infinite one as 0
    return std::max(ior + (ior - 1) * material->dispersion * shift, 1.0F);
  }

 private:
  static constexpr int capacity = 3;

  /// One solid's faces may have several materials, so leaving one that was never entered leaves the last.
  void leave(const Material* material) {
    if (count_ == 0) return;
    int index = count_ - 1;
    while (contains(material) && inside_[index] != material) --index;
    std::copy(inside_.begin() + index + 1, inside_.begin() + count_, inside_.begin() + index);
    --count_;
  }

  std::array<const Material*, capacity> inside_{};
  int count_ = 0;
};

}  // namespace limn
