#include "render/film/effects.h"

#include "base/stopwatch.h"
#include "render/film/bloom.h"
#include "render/raster/frame.h"
#include "render/resources/materials.h"

namespace limn {

void Effects::run_pass(Gpu& gpu, const Scene& scene, size_t index, Canvas& canvas) {
  const bool is_whole = canvas.is_whole();
  const CustomShader& custom = *scene.passes[index];
  const Defines defines = map_defines({}).add("UV_SETS", 1).add_if(!is_whole, "TILED");
  const gl::Program& program = gpu.programs.use("fullscreen.vert", "film/user_pass.frag", defines, &custom);
  const ivec2 size = canvas.rect.size();
  gl::Texture input(GL_RGBA16F, size);
  input.upload(canvas.display.pixels.data());
  program.bind("u_tile", input);
  if (!is_whole) program.bind("u_overview", overviews_[index]);
  const vec2 whole = canvas.picture_size;
  ShaderGlobals globals = globals_of(scene);
  if (scene.output.crop) globals.resolution = {scene.output.crop->z, scene.output.crop->w};  // it sees only the crop
  bind_custom(gpu, program, custom, globals);
  program.set("u_pixelToUv", std::array{vec2(1 / whole.x, 0), vec2(0, 1 / whole.y), vec2(canvas.rect.low) / whole});
  program.set("u_tileScale", whole / vec2(size));
  program.set("u_tileOffset", vec2(-canvas.rect.low) / vec2(size));
  target_.use(size, {GL_RGBA32F});
  draw_fullscreen();
  target_.read(0, {ivec2(0), size}, canvas.display.pixels.data());
  if (is_whole) overviews_.push_back(std::move(input));
}

void Effects::apply(Gpu& gpu, const Scene& scene, Canvas& canvas) {
  const bool is_whole = canvas.is_whole();
  const Stopwatch stopwatch("effects");
  if (is_whole) overviews_.clear();
  if (scene.bloom && is_whole) glow_ = make_glow(canvas.linear, *scene.bloom);
  if (scene.bloom) add_glow(glow_, canvas);
  for (size_t index = 0; index < scene.passes.size() && !canvas.display.pixels.empty(); ++index)
    run_pass(gpu, scene, index, canvas);
}

}  // namespace limn
