#include "render/shade/environment.h"

#include "base/error.h"

namespace limn {

Defines environment_defines(const Environment& environment) {
  if (!environment.panorama) return {};
  constexpr ivec2 size = PrefilteredPanorama::blur_size;
  return Defines()
      .add("PANORAMA")
      .add("PANORAMA_LEVELS", fmt::format("{}.0", PrefilteredPanorama::levels))
      .add("PANORAMA_BLUR_SIZE", fmt::format("vec2({}, {})", size.x, size.y));
}

void bind_environment(Gpu& gpu, const gl::Program& program, const Environment& environment, const vec3& ambient) {
  program.set("u_ambient", ambient);
  if (!program.has("u_panorama")) return;
  const Textures::Prefiltered& sky = gpu.textures.prefiltered(environment.panorama);
  program.bind("u_panorama", sky.texture);
  program.set("u_panoramaTint", environment.color * environment.intensity * sky.image.atlas.scale);
  program.set("u_panoramaTurn", float(glm::fract(environment.rotation / 360)));
  program.set("u_sharpPanoramaSize", vec2(sky.image.sharp_size));
  program.set("u_panoramaTexel", 1.0F / vec2(sky.texture.size()));
}

vec3 uniform_radiance(const Scene& scene, const World& world) {
  vec3 sum = environment_color(scene.environment);
  for (const Light& light : world.lights) {
    if (light.type == LightType::Ambient) sum += light.color * light.intensity;
  }
  return sum;
}

}  // namespace limn
