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

std::string comparisons_json(const std::vector<Comparison>& comparisons);
std::string comparisons_junit(const std::vector<Comparison>& comparisons);
/// One page that needs no other file, with the pictures of each failure.
std::string comparisons_html(const std::vector<Comparison>& comparisons, const CompareOptions& options);

}  // namespace limn
