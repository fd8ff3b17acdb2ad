#pragma once

#include "render/effects.h"
#include "render/ground.h"
#include "render/light_field.h"
#include "render/staging.h"
#include "render/tile_renderer.h"

namespace limn {

/// The shot of this frame, or of so many frames later.
using ShotSource = std::function<Shot(double offset)>;

/// Makes the colour picture: in tiles, and at high quality in many samples.
class ColorPass {
 public:
  void render(Gpu& gpu, Staging& staging, const ShotSource& shots, const PictureRequest& request, Picture& picture);

 private:
  /// What stays the same while one picture is made.
  struct Frame {
    Gpu& gpu;
    Staging& staging;
    const ShotSource& shots;
    const Shot& shot;
    const Drawables& drawables;
    const PictureRequest& request;
    const Instance* ground;
    int samples;  // 0 below high quality
  };

  const Instance* prepare_lighting(Gpu& gpu, const Shot& shot, const Drawables& drawables, int samples);
  void draw(const Frame& frame, TileRenderer& tile, const View& view, const Rect& rect, const TileRenderer* overview,
            const std::function<void(const Shaded&)>& resolve);
  Image<Mix> accumulate(const Frame& frame, TileRenderer& tile, ivec2 size, const Rect& rect,
                        const TileRenderer* overview);
  Canvas paint(const Frame& frame, TileRenderer& tile, ivec2 size, const Rect& rect, const TileRenderer* overview);

  Shadows shadows_;
  LightField field_;
  GroundShadow ground_;
  TileRenderer tile_;
  Effects effects_;
};

}  // namespace limn
