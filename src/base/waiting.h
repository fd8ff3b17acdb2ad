#pragma once

#include <sys/types.h>

#include <functional>

#include "base/files.h"

// Waiting on pipes and on child processes in a way that a signal or a limit can end.
namespace limn {

/// While one lives, Ctrl-C, SIGTERM and SIGHUP are noted and make any wait here fail, rather than ending the process.
class Interrupts {
 public:
  Interrupts();
  Interrupts(const Interrupts&) = delete;
  Interrupts& operator=(const Interrupts&) = delete;
  ~Interrupts();

  /// The signal, or 0.
  static int received();
};

/// While one lives, every wait here calls `look` many times a second, with the child that it waits for or 0. `look`
/// ends the wait by throwing.
class Watch {
 public:
  using Look = std::function<void(pid_t child)>;

  explicit Watch(Look look);
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch();

 private:
  Look outer_;
};

/// Like `write_all`, for a descriptor whose reader may stall. `reader` is that process, if it is our child.
bool write_to_stream(int descriptor, ByteView bytes, pid_t reader = 0);

/// Returns the status as waitpid gives it. If this fails, the child is still the caller's to kill.
int wait_for_child(pid_t child);

/// Runs `work` in a forked process, so that it can be stopped at any point, and fails if it does.
void run_in_child(const std::function<void()>& work);

}  // namespace limn
