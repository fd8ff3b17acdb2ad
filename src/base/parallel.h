#pragma once

#include <cstddef>
#include <functional>

namespace limn {

/// Calls `task` for each index below `count`, in order of start, on up to `threads` threads. They have all ended when
/// it returns, so a process may fork afterwards. If tasks fail, the one with the lowest index is rethrown.
void parallel_for(size_t count, int threads, const std::function<void(size_t)>& task);

}  // namespace limn
