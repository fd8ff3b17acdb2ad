#include "render/shading.h"

#include "base/error.h"
#include "image/srgb.h"
#include "render/brdf_table.h"
#include "render/materials.h"

namespace limn {
namespace {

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
  const Textures::Sky& sky = gpu.textures.sky(environment.panorama);
  program.bind("u_panorama", sky.texture);
  program.set("u_panoramaTint", environment.color * environment.intensity * sky.image.atlas.scale);
  program.set("u_panoramaTurn", float(glm::fract(environment.rotation / 360)));
  program.set("u_panoramaSizes", vec4(sky.image.sharp_size, 1.0F / vec2(sky.texture.size())));
}

vec3 fog_terms(const std::optional<Fog>& fog) {
  if (!fog) return vec3(0);
  return fog->type == FogType::Linear ? vec3(fog->near, 1 / std::max(fog->far - fog->near, 1e-20F), 0)
                                      : vec3(0, 0, fog->density);
}

}  // namespace

vec3 uniform_radiance(const Scene& scene, const World& world) {
  vec3 sum = environment_color(scene.environment);
  for (const Light& light : world.lights) {
    if (light.type == LightType::Ambient) sum += light.color * light.intensity;
  }
  return sum;
}

const gl::Program& use_background(Gpu& gpu, const Scene& scene, const Frustum& frustum, bool extras) {
  const Background& background = scene.background;
  std::map<std::string, const TextureUse*> maps;
  if (background.kind == BackgroundKind::Image) maps["backgroundMap"] = &background.image;
  Defines defines = ListShader::defines().add(map_defines(maps)).add("UV_SETS", 1).add_if(extras, "EXTRAS");
  if (background.kind == BackgroundKind::Environment) defines.add(environment_defines(scene.environment));
  defines.add_if(background.kind == BackgroundKind::Gradient, "GRADIENT")
      .add_if(background.shader != nullptr, "CUSTOM_PIXEL");
  const gl::Program& program = gpu.programs.use("cover.vert", "background.frag", defines, background.shader.get());

  bind_environment(gpu, program, scene.environment, environment_color(scene.environment));
  bind_rays(program, frustum);
  // A crop shows a part of the background too.
  const ivec2 shift = scene.output.crop ? ivec2(*scene.output.crop) : ivec2(0);
  const vec2 reduction =
      vec2(frustum.view().size) /
      (scene.output.crop ? vec2(scene.output.crop->z, scene.output.crop->w) : vec2(scene.output.size));
  const vec2 whole = vec2(scene.output.size) * reduction;
  program.set("u_pixelToUv", std::array{vec2(1 / whole.x, 0), vec2(0, 1 / whole.y),
                                        (vec2(frustum.rect().low) + vec2(shift) * reduction) / whole});
  program.set("u_top", linear_to_srgb(background.color));
  program.set("u_bottom", linear_to_srgb(background.bottom));
  program.set("u_blur", background.blur);
  if (background.shader) bind_custom(gpu, program, *background.shader);
  if (!maps.empty()) {
    gpu.textures.bind(program, "backgroundMap", background.image, Encoding::SrgbCutout);
    const vec2 fit = whole / vec2(gpu.textures.size_of(background.image.texture, Encoding::SrgbCutout));
    program.set("u_cover", fit / std::max(fit.x, fit.y));
  }
  return program;
}

Defines surface_defines(const Batch& batch) {
  const Instance& example = *batch.example;
  Defines defines =
      ListShader::defines().add("BRDF_TABLE_SIDE", brdf_table_side).add("BRDF_TABLE_ROWS", brdf_table_rows);
  defines.add(vertex_defines(example, batch.tinted)).add(material_defines(*example.material, all_maps));
  return defines.add(brdf_defines(example));
}

const gl::Program& use_shading(Gpu& gpu, const Illumination& illumination, uint32_t batch) {
  const Drawables& drawables = illumination.list.drawables();
  if (batch == drawables.batches().size())
    return use_background(gpu, drawables.scene(), illumination.frustum, illumination.extras);
  const Instance& example = *drawables.batches()[batch].example;
  const Material& material = *example.material;
  const Scene& scene = drawables.scene();
  const bool lit = !is_unlit(example);
  const Environment environment = material.environment ? Environment{material.environment, vec3(1)} : scene.environment;

  Defines defines = surface_defines(drawables.batches()[batch]);
  defines.add_if(gpu.is_brief, "BRIEF").add_if(illumination.extras, "EXTRAS");
  if (lit || material.environment) defines.add(environment_defines(environment));
  defines.add(lit ? illumination.lights.defines(example.traits.receives_shadow)
                  : Defines().add("SUNS", "0").add("SHADOWED_SUNS", "0"));
  for (const ShadingInput& input : illumination.inputs) {
    if (lit) defines.add(input.defines);
  }
  const gl::Program& program = gpu.programs.use("cover.vert", "shade.frag", defines, surface_shader(material));

  bind_geometry(gpu, program, illumination.list, example);
  bind_rays(program, illumination.frustum);
  program.set("u_tileCorner", vec2(illumination.frustum.rect().low));
  bind_material(gpu, program, material);
  bind_environment(gpu, program, environment, uniform_radiance(scene, drawables.world()));
  illumination.lights.bind(program);
  program.bind("u_brdfTable", gpu.brdf_table);
  program.set("u_fog", fog_terms(scene.fog));
  for (const ShadingInput& input : illumination.inputs) input.bind(program);
  return program;
}

}  // namespace limn
