#pragma once

#include "render/glass.h"
#include "render/visibility.h"

namespace limn {

/// Takes one tile from geometry to shaded fragments.
class TileRenderer {
 public:
  /// Whether shading reads other pixels, so that a tiled picture needs an overview of the whole first.
  static bool needs_overview(const Drawables& drawables);

  /// Calls `resolve` for each band of the tile. `overview` has drawn the whole picture; it is null if this tile is all
  /// of it that is covered.
  void draw(Gpu& gpu, const Drawables& drawables, const View& view, const ShadowAtlas& shadows, const Rect& rect,
            const TileRenderer* overview, const std::function<void(const Shaded&)>& resolve);

  /// Whether any fragment has been drawn since the last call.
  bool take_drew() { return std::exchange(drew_, false); }

 private:
  void shade_glass(Gpu& gpu, Illumination illumination, const TileRenderer* overview);
  void shade(Gpu& gpu, const Illumination& illumination, const std::function<bool(const Fragment&)>& chosen);

  std::optional<Frustum> frustum_;
  bool drew_ = false;
  DrawList list_;
  Visibility visibility_;
  Lights lights_;
  ListShader shader_;
  Shaded shaded_;
  Backdrops backdrops_;
};

}  // namespace limn
