#pragma once

#include "render/raster/drawables.h"
#include "scene/sequence.h"

namespace limn {

/// What the passes of one picture read. Nothing in it changes.
struct Frame {
  const Shot& shot;
  const ShotSource& shots;  // for other moments
  const Drawables& drawables;
  const int threads;
  const bool is_brief;  // so little is to be drawn that compiling takes longer than shading

  [[nodiscard]] const Scene& scene() const { return *shot.scene; }
  [[nodiscard]] bool is_traced() const { return scene().output.quality == Quality::High; }
  [[nodiscard]] Frame with(const Drawables& other) const {
    return {.shot = shot, .shots = shots, .drawables = other, .threads = threads, .is_brief = is_brief};
  }
};

/// Whether the background is shaded for each pixel, rather than being one colour or none.
inline bool has_shaded_background(const Scene& scene) {
  return scene.background.kind != BackgroundKind::Transparent && scene.background.kind != BackgroundKind::Color;
}

inline ShaderGlobals globals_of(const Scene& scene) {
  return {.time = float(scene.time), .resolution = scene.output.size};
}

}  // namespace limn
