#pragma once

#include "load/json.h"

namespace limn::gltf {

/// The bytes of a buffer view under KHR_meshopt_compression or EXT_meshopt_compression.
Bytes decode_meshopt(Field compression, ByteView source);

}  // namespace limn::gltf
