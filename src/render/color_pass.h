#pragma once

#include "render/effects.h"
#include "render/ground.h"
#include "render/tile_renderer.h"
#include "render/trace/path_tracer.h"

namespace limn {

/// Makes the colour picture in tiles, which are rasterised, or traced at high quality.
class ColorPass {
 public:
  void render(Gpu& gpu, Staging& staging, const ShotSource& shots, const PictureRequest& request, int threads,
              Picture& picture);

 private:
  void draw(const Frame& frame, TileRenderer& tile, const View& view, const Rect& rect, const TileRenderer* overview,
            const std::function<void(const Shaded&)>& resolve);
  Canvas paint(const Frame& frame, const PictureRequest& request, TileRenderer& tile, ivec2 size, const Rect& rect,
               const TileRenderer* overview);

  Shadows shadows_;
  GroundShadow ground_;
  TileRenderer tile_;
  PathTracer tracer_;
  Effects effects_;
};

}  // namespace limn
