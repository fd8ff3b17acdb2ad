#include "base/text.h"
#include "load/scene_file/tables.h"
#include "scene/studio.h"

namespace limn::scene_file {
namespace {

void light_properties(Properties& p, Light& light) {
  auto& direction = p.keep(light.direction);
  auto& target = p.keep(std::optional<dvec3>());
  p("type", light.type, Choice{"ambient|directional|point|spot"},
    "An ambient light of intensity 1 shows a surface in its own colour.");
  p("color", light.color, Color(), "Multiplies `intensity`.");
  p("intensity", light.intensity, not_negative, "Lux for a directional light; candela for a point or a spot.");
  p("position", light.position, vector3, "Of a point or a spot.");
  p("direction", direction, vector3, "The way that a directional light or a spot shines.");
  p("target", target, vector3, "A point that it shines at from `position`, instead.");
  p("range", light.range, not_negative,
    "Where a point or a spot fades out; 0 is never. With a range, it costs only where it reaches.");
  p("innerAngle", light.inner_angle, Number{0, 90}, "Degrees from a spot's axis where it starts to fade.");
  p("outerAngle", light.outer_angle, Number{0, 90}, "Degrees where it ends.");
  p("shadows", light.shadows, Flag(), "They are filtered, and need no bias.");
  p("size", light.size, not_negative,
    "The source's diameter, which softens shadows at `high` quality. In degrees for a directional light.");
  if (!p.done()) return;
  p.at_most_one({"direction", "target"});
  // As in three.js, a directional light with a position alone shines at the origin.
  if (light.type == LightType::Directional && p["position"] && !p["direction"] && !target) target = dvec3(0);
  p.derive(light.direction, [&, table = p.object()] {
    const dvec3 way = target ? *target - light.position : direction;
    if (way == dvec3(0)) table.fail("the light has no direction");
    light.direction = glm::normalize(way);
  });
}

constexpr Table<Environment> environment_table{
    "environment", "Light from all around.", [](Properties& p, Environment& environment) {
      p.timeline().replace(environment, {.panorama = nullptr, .color = vec3(1)});
      p("file", environment.panorama, panorama_codec,
        "An equirectangular .hdr, .exr or 8-bit image. With neither this nor `color`, the built-in studio.");
      p("color", environment.color, Color(), "The same light from every direction, or a tint for the file.");
      p("intensity", environment.intensity, not_negative, "Multiplies it.");
      p("rotation", environment.rotation, any_number, "Turns it about Y, in degrees.");
      if (!p["file"] && !p["color"]) environment.panorama = studio_panorama();
    }};

constexpr Table<Background> background_table{
    "background", "What shows where there is nothing. Give one of these.", [](Properties& p, Background& background) {
      p.timeline().replace(background, {});
      auto& gradient = p.keep(std::vector<vec3>());
      auto& blur = p.keep(std::optional<float>());
      p("gradient", gradient, list_of(Color(), 2), "The colours at the top and at the bottom.");
      p("image", background.image, texture_codec, "Covers the picture, keeping its proportions.");
      p("blur", blur, share, "Shows the environment, as blurred as a mirror of this roughness would.");
      p("shader", background.shader, shader_codec, "Defines `pixel`.");
      if (!p.done()) return;
      p.at_most_one({"gradient", "image", "blur", "shader"});
      if (gradient.size() > 2) p["gradient"].expected("two colours; a gradient texture as the image takes more");
      if (!gradient.empty()) background.kind = BackgroundKind::Gradient;
      if (p["image"]) background.kind = BackgroundKind::Image;
      if (blur) background.kind = BackgroundKind::Environment;
      if (background.shader) check_pixel_shader(p["shader"], background.shader);
      if (background.shader) background.kind = BackgroundKind::Shader;
      p.derive(background, [&] {
        background.blur = blur.value_or(0);
        if (!gradient.empty()) std::tie(background.color, background.bottom) = std::tie(gradient[0], gradient[1]);
      });
    }};

}  // namespace

void check_pixel_shader(Field field, const ShaderRef& shader) {
  if (!shader->source->has_pixel) field.fail("it does not define `void pixel(inout vec4 color, vec2 uv)`");
}

constinit const Table<Light> light_table{"light", "Units are those of KHR_lights_punctual.", light_properties};

constinit const Custom<Environment> environment_codec{
    [](Catalogue& catalogue) {
      return any_of({Text{"`studio`, `none`, file"}.type(catalogue), environment_table.type(catalogue)});
    },
    [](Field field, Reading& reading, Environment& environment) {
      if (!field.is_text()) return environment_table.read(field, reading, environment);
      reading.timeline.replace(environment, {});
      if (field.text() == "none") return;
      if (field.text() != "studio" && !Path(field.text()).has_extension()) (void)Choice{"studio|none"}.index(field);
      environment.color = vec3(1);
      panorama_codec.read(field, reading, environment.panorama);
    }};

constinit const Custom<Background> background_codec{
    [](Catalogue& catalogue) {
      return any_of({Choice{"transparent|environment"}.type(catalogue), Color::type(catalogue),
                     background_table.type(catalogue)});
    },
    [](Field field, Reading& reading, Background& background) {
      if (field.is_object() && !is_changing(field)) return background_table.read(field, reading, background);
      reading.timeline.replace(background, {});
      const std::string word = field.is_text() ? lower_case(field.text()) : "";
      if (word.size() > 8 && !word.starts_with('#')) {
        if (Choice{"transparent|environment"}.index(field) == 1) background.kind = BackgroundKind::Environment;
        return;
      }
      background.kind = BackgroundKind::Color;
      Color::read(field, reading, background.color);
    }};

}  // namespace limn::scene_file
