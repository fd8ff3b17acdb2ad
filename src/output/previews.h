#pragma once

#include "output/outputs.h"

namespace limn {

/// A data pass in colours, transparent where there is nothing. The picture must have ids too.
ByteImage preview(Pass pass, const Picture& picture, const View& view);

/// With x right, y up and z towards the camera.
Image<vec3> camera_normals(const Picture& picture, const View& view);

}  // namespace limn
