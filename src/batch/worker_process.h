#pragma once

#include <sys/types.h>

#include "batch/worker.h"

namespace limn {

/// A forked copy of a Worker. Processes, unlike threads, share none of llvmpipe's locks, and contain a crash.
class WorkerProcess {
 public:
  /// The caller must have one thread and no GL context. The child dies with it.
  WorkerProcess(Worker& worker, int threads);
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess();

  [[nodiscard]] int socket() const { return socket_; }
  [[nodiscard]] pid_t pid() const { return pid_; }

  /// Lets it end by itself, which gives Mesa the time to save its shader cache.
  void dismiss();
  /// Kills it unless it has ended, and says what that means for its job.
  Error end();

 private:
  pid_t pid_ = 0;
  int socket_ = -1;
  bool dismissed_ = false;
};

}  // namespace limn
