#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace limn {

/// Threads that stay for many short loops, where starting them for each would take as long as the work.
class Team {
 public:
  /// The calling thread is one of them.
  explicit Team(int threads);

  [[nodiscard]] int size() const { return int(helpers_.size()) + 1; }
  /// Calls `task` for each index below `count`, in order of start. If tasks fail, the one with the lowest index is
  /// rethrown.
  void run(size_t count, const std::function<void(size_t)>& task);

 private:
  /// Takes tasks until none is left. The lock is held between them.
  void work(std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;
  std::condition_variable_any has_tasks_;
  std::condition_variable is_idle_;
  const std::function<void(size_t)>* task_ = nullptr;
  size_t next_ = 0;
  size_t running_ = 0;
  std::vector<std::exception_ptr> failures_;  // one for each task
  std::vector<std::jthread> helpers_;         // last, so that they end first
};

/// One loop of a team of up to `threads`. They have all ended when it returns, so a process may fork afterwards.
void parallel_for(size_t count, int threads, const std::function<void(size_t)>& task);

}  // namespace limn
