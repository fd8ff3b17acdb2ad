#include "load/part_graph.h"

#include <functional>

#include "base/caps.h"
#include "base/error.h"

namespace limn {

void check_part_count(const std::vector<std::vector<size_t>>& inside, size_t bytes) {
  constexpr int deepest = 1000;
  std::vector<double> counts(inside.size());  // of a part and all that it places, once that is known
  const std::function<double(size_t, int)> count = [&](size_t part, int depth) {
    if (depth > deepest) bad_input("a part contains itself, or parts are nested deeper than {}", deepest);
    if (counts[part] > 0) return counts[part];
    double sum = 1;
    for (const size_t inner : inside[part]) sum += count(inner, depth + 1);
    return counts[part] = sum;
  };
  const double most = limits::placed_parts.of(bytes);
  if (const double placed = count(0, 0); placed > most)
    bad_input("its nested parts multiply to {:.0f}, and the limit for a file of {} bytes is {:.0f}", placed, bytes,
              most);
}

}  // namespace limn
