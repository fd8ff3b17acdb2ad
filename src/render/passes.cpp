#include "render/passes.h"

namespace limn {

void Passes::run(const ShotSource& shots, const PictureRequest& request, const RenderOptions& options,
                 Picture& picture) {
  constexpr size_t pixels_worth_a_compile = 16'000'000;
  gpu_.programs.trim();
  const Shot shot = shots(0);
  const std::shared_ptr<const Drawables> drawables = staging_.stage(gpu_, shot);
  const Frame frame{.shot = shot,
                    .shots = shots,
                    .drawables = *drawables,
                    .threads = options.threads,
                    .is_brief = options.pictures * shot.view.whole().area() < pixels_worth_a_compile};
  if (request.wants_color() && frame.is_traced())
    paint_in_tiles(gpu_, frame, tracer_.painter(frame), effects_, request, picture);
  if (request.wants_color() && !frame.is_traced()) rasterise_color(frame, request, picture);
  if (request.wants_data()) data_.render(gpu_, frame, request, picture);
}

void Passes::rasterise_color(const Frame& frame, const PictureRequest& request, Picture& picture) {
  gpu_.meshes.require(frame.drawables.meshes());
  const ShadowAtlas& shadows = shadow_maps_.get(gpu_, shadow_inputs(frame));
  const std::optional<GroundPatch>& patch = frame.shot.ground;
  const std::optional<Ground>& ground = frame.scene().ground;
  if (!patch || !ground)
    return paint_in_tiles(gpu_, frame, deferred_.painter(gpu_, frame, shadows), effects_, request, picture);

  const Texture& shadow = contact_shadow_.get(gpu_, {.drawables = Versioned(frame.drawables), .patch = *patch});
  const GroundRectangle rectangle(*patch, shadow, ground->opacity);
  const Drawables drawables = frame.drawables.with_ground(rectangle.instance());
  const Frame grounded = frame.with(drawables);
  gpu_.meshes.require(drawables.meshes());
  paint_in_tiles(gpu_, grounded, deferred_.painter(gpu_, grounded, shadows), effects_, request, picture);
}

}  // namespace limn
