#include "base/parallel.h"

#include <algorithm>
#include <exception>

namespace limn {

Team::Team(int threads) {
  for (int helper = 1; helper < threads; ++helper) {
    helpers_.emplace_back([this](const std::stop_token& stop) {
      std::unique_lock lock(mutex_);
      while (has_tasks_.wait(lock, stop, [&] { return next_ < failures_.size(); })) work(lock);
    });
  }
}

void Team::work(std::unique_lock<std::mutex>& lock) {
  while (next_ < failures_.size()) {
    const size_t index = next_++;
    ++running_;
    lock.unlock();
    try {
      (*task_)(index);
    } catch (...) {
      failures_[index] = std::current_exception();
    }
    lock.lock();
    --running_;
    if (failures_[index]) next_ = failures_.size();
  }
  is_idle_.notify_one();
}

void Team::run(size_t count, const std::function<void(size_t)>& task) {
  std::unique_lock lock(mutex_);
  task_ = &task;
  next_ = 0;
  failures_.assign(count, nullptr);
  has_tasks_.notify_all();
  work(lock);
  is_idle_.wait(lock, [&] { return running_ == 0; });
  for (const std::exception_ptr& failure : failures_) {
    if (failure) std::rethrow_exception(failure);
  }
}

void parallel_for(size_t count, int threads, const std::function<void(size_t)>& task) {
  Team(int(std::min(count, size_t(threads)))).run(count, task);
}

}  // namespace limn
