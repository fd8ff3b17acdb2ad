#pragma once

#include <array>
#include <csignal>
#include <string>

namespace limn {

inline constexpr std::array crash_signals = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

/// While one lives, a crash names the input and ends the process with the status of a bug.
class CrashNotice {
 public:
  explicit CrashNotice(const std::string& input);
  CrashNotice(const CrashNotice&) = delete;
  CrashNotice& operator=(const CrashNotice&) = delete;
  ~CrashNotice();
};

}  // namespace limn
