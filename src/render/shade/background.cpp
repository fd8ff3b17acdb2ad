#include "render/shade/background.h"

#include "image/srgb.h"
#include "render/raster/frame.h"
#include "render/resources/materials.h"
#include "render/shade/environment.h"
#include "render/shade/list_shader.h"

namespace limn {

const gl::Program& use_background(Gpu& gpu, const Scene& scene, const Frustum& frustum, bool extras) {
  const Background& background = scene.background;
  std::map<std::string, const TextureUse*> maps;
  if (background.kind == BackgroundKind::Image) maps["backgroundMap"] = &background.image;
  Defines defines = ListShader::defines(gpu).add(map_defines(maps)).add("UV_SETS", 1).add_if(extras, "EXTRAS");
  if (background.kind == BackgroundKind::Environment) defines.add(environment_defines(scene.environment));
  defines.add_if(background.kind == BackgroundKind::Gradient, "GRADIENT")
      .add_if(background.shader != nullptr, "CUSTOM_PIXEL");
  const gl::Program& program =
      gpu.programs.use("fullscreen.vert", "shade/background.frag", defines, background.shader.get());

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
  if (background.shader) bind_custom(gpu, program, *background.shader, globals_of(scene));
  if (!maps.empty()) {
    gpu.textures.bind(program, "backgroundMap", background.image, Encoding::SrgbCutout);
    const vec2 fit = whole / vec2(gpu.textures.size_of(background.image.texture, Encoding::SrgbCutout));
    program.set("u_cover", fit / std::max(fit.x, fit.y));
  }
  return program;
}

}  // namespace limn
