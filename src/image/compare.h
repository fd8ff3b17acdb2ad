#pragma once

#include "base/files.h"
#include "image/image.h"

namespace limn {

struct Tolerance {
  double threshold = 3;   // the difference at which a pixel counts as changed
  double max_pixels = 0;  // how many may
  double max_mean = 0.5;  // the mean difference over the picture
  bool exact_edges = false;
};

/// A picture, as premultiplied linear light; or data, such as depth or ids.
struct Comparable {
  FloatImage image;
  bool is_data = false;
};

/// EXR files and 16-bit grey PNGs are data.
Comparable read_comparable(const Path& path);

struct Difference {
  size_t pixels = 0;  // that count as changed
  double mean = 0;
  double worst = 0;
  bool passes = true;
  Image<uint8_t> marks;  // 1 where a change was forgiven, and 2 where it counts
};

/// Pictures differ by their CIELAB distance, over black or over white, whichever is more; data by a percentage.
/// Unless edges must be exact, it forgives what another driver might do: a part of an edge's contrast, and lone pixels.
/// The two have one size, as has `ignore` unless it is empty. White in it is not compared.
Difference compare(const Comparable& expected, const Comparable& actual, const Tolerance& tolerance,
                   const ByteImage& ignore);

/// As a person would look at it.
ByteImage viewable(const Comparable& comparable);
/// The expected picture, faded, with changes in red and forgiven ones in yellow.
ByteImage difference_picture(const Comparable& expected, const Difference& difference);

}  // namespace limn
