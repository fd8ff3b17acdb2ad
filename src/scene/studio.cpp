#include "scene/studio.h"

#include <array>

#include "scene/transform.h"

namespace limn {
namespace {

struct Softbox {
  dvec2 angles;    // azimuth and elevation
  vec2 half_size;  // at unit distance
  vec3 radiance;
};

constexpr dvec2 key_angles(-20, 58);

// The upright ones reach below the horizon, which is what a bottle mirrors to a camera above it.
const std::array<Softbox, 6> softboxes = {{
    {key_angles, {0.40F, 0.32F}, {3.2F, 3.1F, 3.0F}},
    {{100, -2}, {0.08F, 0.85F}, {2.7F, 2.8F, 3.0F}},
    {{-38, -8}, {0.11F, 0.70F}, {2.4F, 2.4F, 2.3F}},
    {{165, 44}, {0.34F, 0.20F}, {3.0F, 3.0F, 3.0F}},
    {{-140, 0}, {0.16F, 0.85F}, {3.0F, 3.1F, 3.3F}},
    {{42, -6}, {0.20F, 0.55F}, {0.6F, 0.6F, 0.6F}},
}};

dmat3 facing(const dvec2& angles) {
  return rotation_from_euler({0, angles.x, 0}) * rotation_from_euler({-angles.y, 0, 0});
}

/// A pale floor, dark walls and a ceiling between the two.
float room(float height) {
  const float floor = glm::mix(0.12F, 0.34F, glm::smoothstep(0.0F, 0.7F, -height));
  const float walls = glm::mix(0.07F, 0.30F, glm::smoothstep(0.1F, 1.0F, height));
  return glm::mix(floor, walls, glm::smoothstep(-0.08F, 0.04F, height));
}

RadianceImage paint() {
  constexpr ivec2 size(512, 256);
  std::vector<mat3> frames;
  frames.reserve(softboxes.size());
  for (const Softbox& box : softboxes) frames.emplace_back(facing(box.angles));
  std::vector<vec2> around(size.x);
  for (int x = 0; x < size.x; ++x) {
    const double angle = ((x + 0.5) / size.x - 0.5) * 2 * pi;
    around[x] = {std::cos(angle), std::sin(angle)};
  }
  RadianceImage image{Image<uint32_t>(size)};
  for (int y = 0; y < size.y; ++y) {
    const auto polar = float((y + 0.5) / size.y * pi);
    const vec2 ring(std::sin(polar), std::cos(polar));
    const vec3 ambient(room(ring.y));
    for (int x = 0; x < size.x; ++x) {
      const vec3 direction(around[x].x * ring.x, ring.y, around[x].y * ring.x);
      vec3 color = ambient;
      for (size_t i = 0; i < softboxes.size(); ++i) {
        if (glm::dot(direction, frames[i][2]) < 0.7F) continue;
        const vec3 local = direction * frames[i];
        const vec2 offset = glm::abs(vec2(local) / local.z);
        const vec2 inside = glm::smoothstep(-0.03F, 0.03F, softboxes[i].half_size - offset);
        const float centre_glow = 1.15F - 0.2F * square(glm::length(offset / softboxes[i].half_size));
        color += softboxes[i].radiance * inside.x * inside.y * centre_glow;
      }
      image.texels.at(x, y) = pack_rgb9e5(color);
    }
  }
  return image;
}

}  // namespace

Panorama studio_panorama() {
  static const Panorama panorama = std::make_shared<Lazy<RadianceImage>>(Lazy<RadianceImage>{paint, 1 << 20});
  return panorama;
}

Light studio_key_light() {
  Light light;
  light.direction = -facing(key_angles)[2];
  light.intensity = 1.25F;
  light.size = 16;
  return light;
}

}  // namespace limn
