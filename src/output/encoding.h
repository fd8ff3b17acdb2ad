#pragma once

#include "output/outputs.h"
#include "scene/sequence.h"

namespace limn {

/// The file for one picture of an output that does not gather. Fails if the format cannot hold a value.
Bytes encode_output(const Output& output, const Picture& picture, const Shot& shot);

/// In one of the formats of 8-bit pictures.
Bytes encode_picture(const ByteImage& image, Format format, const OutputSettings& settings);

}  // namespace limn
