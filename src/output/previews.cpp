#include "output/previews.h"

#include "image/patterns.h"
#include "image/srgb.h"

namespace limn {
namespace {

/// `color` gives encoded values from 0 to 1.
template <class Pixel, class Color>
ByteImage colored(const Image<Pixel>& image, const Picture& picture, const Color& color) {
  ByteImage result(image.size, Rgba8(0));
  for (size_t i = 0; i < image.pixels.size(); ++i) {
    if (picture.id.pixels[i] != 0)
      result.pixels[i] = Rgba8(glm::clamp(vec3(color(image.pixels[i])), 0.0F, 1.0F) * 255.0F + 0.5F, 255);
  }
  return result;
}

template <class Pixel, class Measure>
Box range_of(const Image<Pixel>& image, const Picture& picture, const Measure& measure) {
  Box box;
  for (size_t i = 0; i < image.pixels.size(); ++i) {
    if (picture.id.pixels[i] != 0) box.add(dvec3(measure(image.pixels[i])));
  }
  box.high = glm::max(box.high, box.low + 1e-12);
  return box;
}

vec3 hue(double turns) {
  return glm::clamp(glm::abs(glm::fract(vec3(turns) + vec3(0, 2, 1) / 3.0F) * 6.0F - 3.0F) - 1.0F, 0.0F, 1.0F);
}

}  // namespace

Image<vec3> camera_normals(const Picture& picture, const View& view) {
  Image<vec3> normals = picture.normal;
  for (vec3& normal : normals.pixels) normal = normal * mat3(view.axes) + 0.0F;
  return normals;
}

ByteImage preview(Pass pass, const Picture& picture, const View& view) {
  const auto same = [](const auto& value) { return value; };
  const auto from_normal = [](const vec3& normal) { return normal * 0.5F + 0.5F; };
  switch (pass) {
    case Pass::Depth: {
      const Ramp near_to_far = {
          {0.99, 0.95, 0.6, 1}, {0.97, 0.55, 0.2, 1}, {0.72, 0.2, 0.45, 1}, {0.3, 0.1, 0.5, 1}, {0.05, 0.03, 0.2, 1}};
      const Box box = range_of(picture.depth, picture, same);
      return colored(picture.depth, picture,
                     [&](float depth) { return ramp_at(near_to_far, (depth - box.low.x) / box.size().x); });
    }
    case Pass::Id:
      return colored(picture.id, picture, [](uint32_t id) {
        return hue(glm::fract(id / std::numbers::phi)) * (0.75F - float(id % 3) * 0.15F) + 0.2F;
      });
    case Pass::Normal: return colored(picture.normal, picture, from_normal);
    case Pass::CameraNormal: return colored(camera_normals(picture, view), picture, from_normal);
    case Pass::Position: {
      const Box box = range_of(picture.position, picture, same);
      return colored(picture.position, picture,
                     [&](const vec3& position) { return (dvec3(position) - box.low) / largest(box.size()); });
    }
    case Pass::Albedo:
      return colored(picture.albedo, picture, [&srgb = srgb_tables()](const vec3& albedo) {
        return vec3(to_rgba8(vec4(albedo, 1), srgb)) / 255.0F;
      });
    case Pass::Uv: return colored(picture.uv, picture, [](const vec2& uv) { return vec3(glm::fract(uv), 0); });
    default: {  // the hue is the direction, and white is still
      const double fastest =
          std::max(range_of(picture.flow, picture, [](const vec2& flow) { return glm::length(flow); }).high.x, 0.5);
      return colored(picture.flow, picture, [&](const vec2& flow) {
        return glm::mix(vec3(1), hue(std::atan2(flow.y, flow.x) / (2 * pi) + 1), float(glm::length(flow) / fastest));
      });
    }
  }
}

}  // namespace limn
