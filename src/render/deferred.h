#pragma once

#include "render/film/compositor.h"
#include "render/film/tiling.h"
#include "render/raster/visibility.h"
#include "render/shade/transmission.h"

namespace limn {

/// Takes tiles through the stages of draft and standard quality: rasterising, collecting, shading and compositing.
class DeferredRenderer {
 public:
  /// The arguments must outlive the result.
  Painter painter(Gpu& gpu, const Frame& frame, const ShadowAtlas& shadows);

 private:
  /// What is the same for all of a picture's tiles.
  struct Context {
    Gpu& gpu;
    const Frame& frame;
    const ShadowAtlas& shadows;
    const DeferredRenderer* overview;  // has drawn the whole picture; null if one tile is all that is covered
  };

  bool paint(const Context& context, Canvas& canvas);
  /// Calls `resolve` whenever the compositor holds a band of the tile. Returns whether there was any fragment.
  bool draw(const Context& context, const View& view, const Rect& rect, const std::function<void()>& resolve);
  void shade(Gpu& gpu, const Illumination& illumination, const std::function<bool(const Fragment&)>& chosen);
  void shade_through_glass(const Context& context, Illumination illumination);
  [[nodiscard]] FloatImage behind_glass(int rank, const Illumination& illumination) const;

  std::optional<Frustum> frustum_;
  DrawList list_;
  Visibility visibility_;
  Lights lights_;
  ListShader shader_;
  Compositor compositor_;
  TransmissionImages transmission_;
};

}  // namespace limn
