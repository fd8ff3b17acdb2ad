#include "render/color_pass.h"

#include "base/stopwatch.h"
#include "image/srgb.h"
#include "render/glare.h"
#include "render/tiles.h"

namespace limn {
namespace {

constexpr Mix nothing{vec3(0), 0, vec3(0), vec3(1)};

Rect region_to_draw(const Drawables& drawables, const View& view) {
  if (has_shaded_background(drawables.scene())) return view.whole();
  // The blur behind glass needs some of the emptiness around.
  const Rect covered = drawables.covered(view);
  return covered.empty() || !drawables.has(Role::Glass) ? covered
                                                        : covered.grown(view.size.y / 16).clipped(view.whole());
}

}  // namespace

void ColorPass::draw(const Frame& frame, TileRenderer& tile, const View& view, const Rect& rect,
                     const TileRenderer* overview, const std::function<void(const Shaded&)>& resolve) {
  const ShadowAtlas& shadows = shadows_.get(frame.gpu, frame.drawables, frame.shot.view);
  tile.draw(frame.gpu, frame.drawables, view, shadows, rect, overview, resolve);
}

Canvas ColorPass::paint(const Frame& frame, const PictureRequest& request, TileRenderer& tile, ivec2 size,
                        const Rect& rect, const TileRenderer* overview) {
  const Scene& scene = *frame.shot.scene;
  const Film film(scene);
  const auto image_if = [&](bool wanted) {
    return wanted ? FloatImage(rect.size(), film.pixel(nothing)) : FloatImage();
  };
  const bool display = request.bytes || request.display;
  const bool linear = request.linear || (scene.bloom && overview == nullptr);
  Canvas canvas{rect, size, image_if(display), image_if(linear)};
  const View view = frame.shot.view.resized(size);
  if (frame.is_traced()) {
    const Image<Mix> sum = tracer_.render(frame, view, rect);
    Image<float> brightness(sum.size);
    for (size_t i = 0; i < sum.pixels.size(); ++i) {
      if (display) canvas.display.pixels[i] = film.pixel(film.developed(sum.pixels[i]));
      if (linear) canvas.linear.pixels[i] = film.pixel(sum.pixels[i]);
      brightness.pixels[i] = largest(sum.pixels[i].lit) * film.exposure;
    }
    if (display) smooth_glare(canvas.display, brightness);
  } else if (const Rect covered = region_to_draw(frame.drawables, view).clipped(rect); !covered.empty()) {
    const ivec2 shift = covered.low - rect.low;
    const auto into = [&](FloatImage& image) {
      return [&image, &film, shift](int x, int y, const Mix& mix) {
        image.at(x + shift.x, y + shift.y) = film.pixel(mix);
      };
    };
    draw(frame, tile, view, covered, overview, [&](const Shaded& shaded) {
      if (display) shaded.resolve(&film, into(canvas.display));
      if (linear) shaded.resolve(nullptr, into(canvas.linear));
    });
  }
  effects_.apply(frame.gpu, scene, canvas, overview == nullptr && rect == view.whole());
  return canvas;
}

void ColorPass::render(Gpu& gpu, Staging& staging, const ShotSource& shots, const PictureRequest& request, int threads,
                       Picture& picture) {
  const Shot shot = shots(0);
  const Scene& scene = *shot.scene;
  const View& view = shot.view;
  const std::unique_ptr<Drawables> drawables = staging.stage(gpu, shot);
  Team team(scene.output.quality == Quality::High ? threads : 1);
  const Frame frame{gpu, staging, shots, shot, *drawables, team};
  make_resident(gpu, *drawables);
  if (!frame.is_traced() && shot.ground && scene.ground) {
    drawables->add_ground(ground_.instance(gpu, *drawables, *shot.ground, scene.ground->opacity));
    make_resident(gpu, *drawables);
  }

  const Film film(scene);
  const SrgbTables& srgb = srgb_tables();
  if (request.bytes) picture.bytes.reset(view.size, to_rgba8(film.pixel(nothing), srgb));
  if (request.display) picture.display.reset(view.size, film.pixel(nothing));
  if (request.linear) picture.linear.reset(view.size, film.pixel(nothing));

  const bool direct = !frame.is_traced() && !Effects::needed(scene) && scene.output.dither_levels == 0 &&
                      !request.display && !request.linear;
  const bool reads_around = Effects::needed(scene) || (!frame.is_traced() && TileRenderer::needs_overview(*drawables));
  constexpr size_t pixels_of_4k = 8'900'000;
  const std::vector<Rect> tiles =
      tiles_of(direct ? region_to_draw(*drawables, view) : view.whole(),
               reads_around && view.whole().area() <= pixels_of_4k ? pixels_of_4k : usual_tile_pixels,
               gl::integer(GL_MAX_TEXTURE_SIZE));
  // What reads other pixels reads them from a small picture of the whole, so that tiles have no seams.
  std::unique_ptr<TileRenderer> overview;
  if (reads_around && tiles.size() > 1) {
    overview = std::make_unique<TileRenderer>();
    const double scale = std::min({1.0, std::sqrt(double(usual_tile_pixels) / double(view.whole().area())),
                                   2048.0 / std::max(view.size.x, view.size.y)});
    const ivec2 small = glm::max(ivec2(dvec2(view.size) * scale), 1);
    paint(frame, request, *overview, small, {ivec2(0), small}, nullptr);
  }
  for (const Rect& rect : tiles) {
    if (!direct) {
      const Rect with_margin =
          rect.grown((scene.passes.empty() ? 0 : Effects::margin) + (frame.is_traced() ? glare_reach : 0))
              .clipped(view.whole());
      deliver(paint(frame, request, tile_, view.size, with_margin, overview.get()), rect, scene.output.dither_levels,
              picture);
      continue;
    }
    Rgba8* corner = &picture.bytes.at(rect.low.x, rect.low.y);
    draw(frame, tile_, view, rect, overview.get(), [&](const Shaded& shaded) {
      shaded.resolve(&film, [corner, film, &srgb, width = size_t(view.size.x)](int x, int y, const Mix& mix) {
        corner[y * width + x] = to_rgba8(film.pixel(mix), srgb);
      });
    });
  }
  if ((frame.is_traced() ? tracer_.take_drew() : tile_.take_drew()) || !scene.passes.empty())
    picture.shows_nothing = false;
}

}  // namespace limn
