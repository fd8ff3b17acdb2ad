#pragma once

#include <functional>

#include "base/files.h"
#include "image/image.h"

namespace limn {

struct PngLayout {
  ivec2 size;
  int channels;  // 1, 3 or 4
  int bits;      // 8 or 16
  bool srgb;     // false for data
};

/// Fills one row with samples as PNG stores them: packed, high byte first.
using PngRows = std::function<void(int y, uint8_t* row)>;

/// Compresses row by row, so that a poster needs no second copy. `compression` is 1 (fastest) to 9 (smallest).
Bytes encode_png(const PngLayout& layout, int compression, const PngRows& rows);

/// Leaves out alpha if every pixel is opaque.
Bytes encode_png(const ByteImage& image, int compression = 1);

/// Whether `encode_png` made the file, and nothing has changed it since.
bool is_our_png(ByteView file);

}  // namespace limn
