#pragma once

#include <vector>

namespace limn {

/// Fails if parts that place other parts multiply to too many for a file of so many bytes, or form a loop.
/// `inside[i]` lists the parts that part i places, and part 0 is the whole.
void check_part_count(const std::vector<std::vector<std::size_t>>& inside, std::size_t bytes);

}  // namespace limn
