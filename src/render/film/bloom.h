#pragma once

#include "render/film/canvas.h"
#include "scene/scene.h"

namespace limn {

/// The light above the threshold, spread by a sum of blurs that double in width, as a lens spreads it.
FloatImage make_glow(const FloatImage& linear, const Bloom& bloom);

/// `glow` is of the whole picture, at any size.
void add_glow(const FloatImage& glow, Canvas& canvas);

}  // namespace limn
