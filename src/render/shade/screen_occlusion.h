#pragma once

#include "render/raster/visibility.h"
#include "render/shade/shading.h"

namespace limn {

/// Feeds shaders/shade/screen_occlusion.glsl. `source` holds the depths that `source_frustum` saw, which are of the
/// whole picture; `view` is the one being shaded, which may be larger.
ShadingInput screen_occlusion(const AmbientOcclusion& settings, const Visibility& source, const Frustum& source_frustum,
                              const View& view);

}  // namespace limn
