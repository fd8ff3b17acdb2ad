#include "render/effects.h"

#include "base/stopwatch.h"
#include "image/blur.h"
#include "image/srgb.h"
#include "render/materials.h"

namespace limn {
namespace {

/// The light above the threshold, spread by a sum of blurs that double in width, as a lens spreads it.
FloatImage make_glow(const FloatImage& linear, const Bloom& bloom) {
  FloatImage bright(linear.size);
  std::ranges::transform(linear.pixels, bright.pixels.begin(), [&](const vec4& pixel) {
    const float peak = largest(pixel);
    return peak > bloom.threshold ? vec4(vec3(pixel) * ((peak - bloom.threshold) / peak), 0) : vec4(0);
  });
  const float widest = std::max(std::log2(bloom.radius * float(linear.size.y)), 1.0F);
  std::vector<FloatImage> levels = {halved_smoothly(bright)};
  while (float(levels.size()) < widest) levels.push_back(halved_smoothly(levels.back()));
  // The four widest count, so that the glow looks the same at any size of picture.
  const auto weight = [&](size_t level) {
    return std::clamp(std::min(widest - float(level), float(level) + 5 - widest), 0.0F, 1.0F);
  };
  float total = 0;
  for (size_t level = 0; level < levels.size(); ++level) total += weight(level);
  FloatImage glow({1, 1}, vec4(0));
  for (size_t level = levels.size(); level-- > 0;) {
    FloatImage& finer = levels[level];
    for (int y = 0; y < finer.size.y; ++y) {
      for (int x = 0; x < finer.size.x; ++x) {
        finer.at(x, y) = finer.at(x, y) * (weight(level) / total * bloom.strength) +
                         sample_at(glow, (vec2(x, y) + 0.5F) / vec2(finer.size));
      }
    }
    glow = std::move(finer);
  }
  return glow;
}

void add_glow(const FloatImage& glow, Canvas& canvas) {
  for (int y = 0; y < canvas.rect.size().y; ++y) {
    for (int x = 0; x < canvas.rect.size().x; ++x) {
      const vec3 light = sample_at(glow, (vec2(canvas.rect.low + ivec2(x, y)) + 0.5F) / vec2(canvas.picture_size));
      if (!canvas.linear.pixels.empty()) canvas.linear.at(x, y) += vec4(light, 0);
      if (canvas.display.pixels.empty()) continue;
      const vec3 screen = light / (light + 1.0F);
      vec4& pixel = canvas.display.at(x, y);
      pixel += vec4(screen, largest(screen)) * (1.0F - glm::min(pixel, 1.0F));
    }
  }
}

/// From 0 to 1, by the 8 by 8 Bayer matrix.
float bayer(ivec2 pixel) {
  int rank = 0;
  for (int bit = 0; bit < 3; ++bit) rank = rank << 2 | ((pixel.x ^ pixel.y) >> bit & 1) << 1 | (pixel.y >> bit & 1);
  return (float(rank) + 0.5F) / 64;
}

vec4 dithered(const vec4& pixel, ivec2 place, int levels) {
  if (pixel.a <= 0) return pixel;
  const auto steps = float(levels - 1);
  const vec3 encoded = linear_to_srgb(glm::clamp(vec3(pixel) / pixel.a, 0.0F, 1.0F));
  return vec4(srgb_to_linear(glm::floor(encoded * steps + bayer(place)) / steps), 1) * pixel.a;
}

}  // namespace

void Effects::run_pass(Gpu& gpu, const Scene& scene, size_t index, Canvas& canvas, bool is_whole) {
  const CustomShader& custom = *scene.passes[index];
  const Defines defines = map_defines({}).add("UV_SETS", 1).add_if(!is_whole, "TILED");
  const gl::Program& program = gpu.programs.use("cover.vert", "pass.frag", defines, &custom);
  const ivec2 size = canvas.rect.size();
  gl::Texture input(GL_RGBA16F, size);
  input.upload(canvas.display.pixels.data());
  program.bind("u_tile", input);
  if (!is_whole) program.bind("u_overview", overviews_[index]);
  const vec2 whole = canvas.picture_size;
  bind_custom(gpu, program, custom);
  program.set("time", float(scene.time));  // the frame's, whichever moment of the shutter was drawn last
  program.set("resolution", scene.output.crop ? vec2(scene.output.crop->z, scene.output.crop->w)
                                              : gpu.resolution);  // it sees only the crop
  program.set("u_pixelToUv", std::array{vec2(1 / whole.x, 0), vec2(0, 1 / whole.y), vec2(canvas.rect.low) / whole});
  program.set("u_uvToTile", vec4(whole, -canvas.rect.low) / vec4(size, size));
  target_.use(size, {GL_RGBA32F});
  draw_cover();
  target_.read(0, {ivec2(0), size}, canvas.display.pixels.data());
  if (is_whole) overviews_.push_back(std::move(input));
}

void Effects::apply(Gpu& gpu, const Scene& scene, Canvas& canvas, bool is_whole) {
  const Stopwatch stopwatch("effects");
  if (is_whole) overviews_.clear();
  if (scene.bloom && is_whole) glow_ = make_glow(canvas.linear, *scene.bloom);
  if (scene.bloom) add_glow(glow_, canvas);
  for (size_t index = 0; index < scene.passes.size() && !canvas.display.pixels.empty(); ++index)
    run_pass(gpu, scene, index, canvas, is_whole);
}

void deliver(const Canvas& canvas, const Rect& rect, int dither_levels, Picture& picture) {
  const Stopwatch stopwatch("resolve");
  const SrgbTables& srgb = srgb_tables();
  for (int y = rect.low.y; y < rect.high.y; ++y) {
    for (int x = rect.low.x; x < rect.high.x; ++x) {
      const ivec2 from = ivec2(x, y) - canvas.rect.low;
      if (!picture.linear.pixels.empty()) picture.linear.at(x, y) = canvas.linear.at(from.x, from.y);
      if (canvas.display.pixels.empty()) continue;
      vec4 pixel = canvas.display.at(from.x, from.y);
      if (dither_levels > 0) pixel = dithered(pixel, {x, y}, dither_levels);
      if (!picture.display.pixels.empty()) picture.display.at(x, y) = pixel;
      if (!picture.bytes.pixels.empty()) picture.bytes.at(x, y) = to_rgba8(pixel, srgb);
    }
  }
}

}  // namespace limn
