#pragma once

#include "image/compare.h"

namespace limn {

struct CompareOptions {
  Tolerance tolerance;
  std::string ignore;  // a mask
};

struct Comparison {
  std::string name;
  std::string expected;
  std::string actual;
  std::string problem;  // empty if they match
  size_t pixels = 0;
  double mean = 0;
  double worst = 0;
};

/// A file that is missing, or of another size, is a difference. If `diff` is not empty, a picture goes there.
Comparison compare_files(const std::string& name, const Path& expected, const Path& actual,
                         const CompareOptions& options, const Path& diff);

/// Compares the objects' boxes in two `labels` files, which show what a fitted camera hides: a new scale or pivot.
Comparison compare_labels(const std::string& name, const Path& expected, const Path& actual);

/// Each is empty if there is nothing to show.
struct ComparedPictures {
  ByteImage expected;
  ByteImage actual;
  ByteImage changes;
};

ComparedPictures pictures_of(const Comparison& comparison, const CompareOptions& options);

}  // namespace limn
