#pragma once

#include <string>

namespace limn {

/// While one lives, Ctrl-C, SIGTERM and SIGHUP interrupt system calls and are noted, rather than ending the process.
class Interrupts {
 public:
  Interrupts();
  Interrupts(const Interrupts&) = delete;
  Interrupts& operator=(const Interrupts&) = delete;
  ~Interrupts();

  /// The signal, or 0.
  static int received();
};

/// While one lives, a crash names the input and ends the process as bad input does.
class CrashNotice {
 public:
  explicit CrashNotice(const std::string& input);
  CrashNotice(const CrashNotice&) = delete;
  CrashNotice& operator=(const CrashNotice&) = delete;
  ~CrashNotice();
};

}  // namespace limn
