#pragma once

#include "render/raster/frustum.h"
#include "render/resources/gpu.h"
#include "scene/scene.h"

namespace limn {

/// Makes the program that shades the background current, for a ListShader. With `extras`, it has a second output.
const gl::Program& use_background(Gpu& gpu, const Scene& scene, const Frustum& frustum, bool extras);

}  // namespace limn
