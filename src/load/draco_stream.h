#pragma once

#include <draco/mesh/mesh.h>

#include <functional>

#include "base/files.h"

namespace limn {

/// A mesh or a point cloud. `admit` is first told how many points and corners the stream promises, and may refuse them.
std::unique_ptr<draco::PointCloud> decode_draco_stream(ByteView bytes, const std::function<void(size_t)>& admit);

}  // namespace limn
