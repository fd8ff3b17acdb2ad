#include "render/color_pass.h"

#include "base/stopwatch.h"
#include "image/srgb.h"
#include "render/tiles.h"

namespace limn {
namespace {

constexpr Mix nothing{vec3(0), 0, vec3(0), vec3(1)};

int sample_count(const Shot& shot) {
  const OutputSettings& output = shot.scene->output;
  if (output.quality != Quality::High) return 0;
  return output.samples.value_or(shot.view.aperture > 0 || shot.shutter > 0 ? 64 : 16);
}

/// The view from one point of the lens, through one point of each pixel's filter.
View jittered(View view, Sample sample) {
  view.centre += sample.pixel_offset();
  if (view.orthographic || view.focus <= 0) return view;
  const dvec2 offset = sample.in_disc(Sample::Use::Lens) * view.aperture / 2.0;
  view.eye += view.axes[0] * offset.x - view.axes[1] * offset.y;
  view.centre += view.focal * offset / view.focus;
  return view;
}

Rect region_to_draw(const Drawables& drawables, const View& view) {
  if (has_shaded_background(drawables.scene())) return view.whole();
  // The blur behind glass needs some of the emptiness around.
  const Rect covered = drawables.covered(view);
  return covered.empty() || !drawables.has(Role::Glass) ? covered
                                                        : covered.grown(view.size.y / 16).clipped(view.whole());
}

}  // namespace

const Instance* ColorPass::prepare_lighting(Gpu& gpu, const Shot& shot, const Drawables& drawables, int samples) {
  make_resident(gpu, drawables);
  if (samples > 0) field_.update(gpu, drawables, shot.view, samples, shadows_);
  if (!shot.ground || !shot.scene->ground) return nullptr;
  const float opacity = shot.scene->ground->opacity;
  if (samples > 0) {
    return &ground_.instance(*shot.ground, opacity, Hash().add(field_.key()).add(samples).value(),
                             [&] { return field_.ground_shadow(gpu, drawables, shot, samples, shadows_); });
  }
  return &ground_.instance(*shot.ground, opacity, drawables.fingerprint(),
                           [&] { return ground_.contact_shadow(gpu, drawables, *shot.ground); });
}

void ColorPass::draw(const Frame& frame, TileRenderer& tile, const View& view, const Rect& rect,
                     const TileRenderer* overview, const std::function<void(const Shaded&)>& resolve) {
  const int grid = frame.shot.scene->output.quality == Quality::Draft ? 1 : 2;
  const ShadowAtlas& shadows = shadows_.get(frame.gpu, frame.drawables, frame.shot.view, {});
  tile.draw(frame.gpu, {frame.drawables, nullptr, view, shadows, grid, 1, {}}, rect, overview, resolve);
}

Image<Mix> ColorPass::accumulate(const Frame& frame, TileRenderer& tile, ivec2 size, const Rect& rect,
                                 const TileRenderer* overview) {
  Image<Mix> sum(rect.size(), nothing);
  const float weight = 1.0F / float(frame.samples);
  for (int index = 0; index < frame.samples; ++index) {
    const Sample sample{index, frame.samples};
    const double offset = (sample.in_square(Sample::Use::Shutter).x - 0.5) * frame.shot.shutter;
    const Shot shot = offset == 0 ? frame.shot : frame.shots(offset);
    std::unique_ptr<Drawables> moved;
    if (shot.world != frame.shot.world) {
      moved = frame.staging.stage(frame.gpu, shot);
      if (frame.ground != nullptr) moved->add_ground(*frame.ground);
      make_resident(frame.gpu, *moved, &frame.drawables);
    }
    const Drawables& drawables = moved ? *moved : frame.drawables;
    const View view = jittered(shot.view, sample).resized(size);
    const Rect covered = region_to_draw(drawables, view).clipped(rect);
    if (covered.empty()) continue;
    const ShadowAtlas& shadows = shadows_.get(frame.gpu, drawables, frame.shot.view, sample);
    // The samples filter textures themselves, so each reads them sharper.
    const float footprint = std::max(1 / std::sqrt(float(frame.samples)), 0.3F);
    const Exposure exposure{drawables, moved ? &frame.drawables : nullptr, view, shadows, 1,
                            footprint, {field_.input(view.eye, sample)}};
    const ivec2 shift = covered.low - rect.low;
    tile.draw(frame.gpu, exposure, covered, overview, [&](const Shaded& shaded) {
      shaded.resolve(nullptr, [&](int x, int y, Mix mix) {
        mix.open -= 1;
        sum.at(x + shift.x, y + shift.y).add(mix, weight);
      });
    });
  }
  return sum;
}

Canvas ColorPass::paint(const Frame& frame, TileRenderer& tile, ivec2 size, const Rect& rect,
                        const TileRenderer* overview) {
  const Scene& scene = *frame.shot.scene;
  const Film film(scene);
  const auto image_if = [&](bool wanted) {
    return wanted ? FloatImage(rect.size(), film.pixel(nothing)) : FloatImage();
  };
  const bool display = frame.request.bytes || frame.request.display;
  const bool linear = frame.request.linear || (scene.bloom && overview == nullptr);
  Canvas canvas{rect, size, image_if(display), image_if(linear)};
  const View view = frame.shot.view.resized(size);
  if (frame.samples > 0) {
    const Image<Mix> sum = accumulate(frame, tile, size, rect, overview);
    for (size_t i = 0; i < sum.pixels.size(); ++i) {
      if (display) canvas.display.pixels[i] = film.pixel(film.developed(sum.pixels[i]));
      if (linear) canvas.linear.pixels[i] = film.pixel(sum.pixels[i]);
    }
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

void ColorPass::render(Gpu& gpu, Staging& staging, const ShotSource& shots, const PictureRequest& request,
                       Picture& picture) {
  const Shot shot = shots(0);
  const Scene& scene = *shot.scene;
  const View& view = shot.view;
  const std::unique_ptr<Drawables> drawables = staging.stage(gpu, shot);
  const int samples = sample_count(shot);
  const Instance* ground = prepare_lighting(gpu, shot, *drawables, samples);
  if (ground != nullptr) drawables->add_ground(*ground);
  make_resident(gpu, *drawables);
  const Frame frame{gpu, staging, shots, shot, *drawables, request, ground, samples};

  const Film film(scene);
  const SrgbTables& srgb = srgb_tables();
  if (request.bytes) picture.bytes.reset(view.size, to_rgba8(film.pixel(nothing), srgb));
  if (request.display) picture.display.reset(view.size, film.pixel(nothing));
  if (request.linear) picture.linear.reset(view.size, film.pixel(nothing));

  const bool direct =
      samples == 0 && !Effects::needed(scene) && scene.output.dither_levels == 0 && !request.display && !request.linear;
  const bool reads_around = Effects::needed(scene) || TileRenderer::needs_overview(*drawables);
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
    paint(frame, *overview, small, {ivec2(0), small}, nullptr);
  }
  for (const Rect& rect : tiles) {
    if (!direct) {
      const Rect with_margin = rect.grown(scene.passes.empty() ? 0 : Effects::margin).clipped(view.whole());
      deliver(paint(frame, tile_, view.size, with_margin, overview.get()), rect, scene.output.dither_levels, picture);
      continue;
    }
    Rgba8* corner = &picture.bytes.at(rect.low.x, rect.low.y);
    draw(frame, tile_, view, rect, overview.get(), [&](const Shaded& shaded) {
      shaded.resolve(&film, [corner, film, &srgb, width = size_t(view.size.x)](int x, int y, const Mix& mix) {
        corner[y * width + x] = to_rgba8(film.pixel(mix), srgb);
      });
    });
  }
  if (tile_.take_drew() || !scene.passes.empty()) picture.shows_nothing = false;
}

}  // namespace limn
