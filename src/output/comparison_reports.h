#pragma once

#include "output/comparisons.h"

namespace limn {

std::string comparisons_json(const std::vector<Comparison>& comparisons);
std::string comparisons_junit(const std::vector<Comparison>& comparisons);
/// One page that needs no other file: an index of the failures, the worst first, and the pictures of each.
std::string comparisons_html(const std::vector<Comparison>& comparisons, const CompareOptions& options);

}  // namespace limn
