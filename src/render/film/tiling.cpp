#include "render/film/tiling.h"

#include "image/srgb.h"
#include "render/film/film.h"
#include "render/film/tiles.h"

namespace limn {
namespace {

void clear(Picture& picture, const PictureRequest& request, ivec2 size, const vec4& blank) {
  if (request.bytes) picture.bytes.reset(size, to_rgba8(blank, srgb_tables()));
  if (request.display) picture.display.reset(size, blank);
  if (request.linear) picture.linear.reset(size, blank);
}

ivec2 overview_size(ivec2 size) {
  constexpr double longest_side = 2048;
  const double scale = std::min(
      {1.0, std::sqrt(double(usual_tile_pixels) / (double(size.x) * size.y)), longest_side / std::max(size.x, size.y)});
  return glm::max(ivec2(dvec2(size) * scale), 1);
}

}  // namespace

void paint_in_tiles(Gpu& gpu, const Frame& frame, const Painter& painter, Effects& effects,
                    const PictureRequest& request, Picture& picture) {
  const Scene& scene = frame.scene();
  const Rect whole = frame.shot.view.whole();
  const vec4 blank = Film(scene).pixel(FilmSample::empty());
  clear(picture, request, whole.size(), blank);
  const auto paint_with_effects = [&](Canvas& canvas) {
    if (request.bytes || request.display) canvas.display.reset(canvas.rect.size(), blank);
    if (request.linear || (scene.bloom && canvas.is_whole())) canvas.linear.reset(canvas.rect.size(), blank);
    const bool drew = painter.paint(canvas);
    effects.apply(gpu, scene, canvas);
    return drew || !scene.passes.empty();
  };

  const bool needs_floats =
      Effects::needed(scene) || scene.output.dither_levels > 0 || request.display || request.linear;
  const std::optional<Rect> finished = needs_floats ? std::nullopt : painter.finishes;
  const bool reads_around = Effects::needed(scene) || painter.needs_overview;
  constexpr size_t pixels_of_4k = 8'900'000;
  const size_t tile_pixels = reads_around && whole.area() <= pixels_of_4k ? pixels_of_4k : usual_tile_pixels;
  const std::vector<Rect> tiles = tiles_of(finished.value_or(whole), tile_pixels, gl::integer(GL_MAX_TEXTURE_SIZE));
  // What reads other pixels reads them from a small picture of the whole, so that tiles have no seams.
  if (reads_around && tiles.size() > 1) {
    const ivec2 size = overview_size(whole.size());
    Canvas overview{.rect = {ivec2(0), size}, .picture_size = size, .is_overview = true};
    paint_with_effects(overview);
  }
  const int margin = painter.margin + (scene.passes.empty() ? 0 : Effects::margin);
  for (const Rect& tile : tiles) {
    Canvas canvas{.rect = tile.grown(margin).clipped(whole),
                  .picture_size = whole.size(),
                  .finished = finished ? &picture.bytes : nullptr};
    if (finished ? painter.paint(canvas) : paint_with_effects(canvas)) picture.shows_nothing = false;
    if (!finished) deliver(canvas, tile, scene.output.dither_levels, picture);
  }
}

}  // namespace limn
