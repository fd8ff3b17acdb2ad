#pragma once

#include <string>

namespace limn {

/// While one lives, a crash names the input and ends the process as bad input does.
class CrashNotice {
 public:
  explicit CrashNotice(const std::string& input);
  CrashNotice(const CrashNotice&) = delete;
  CrashNotice& operator=(const CrashNotice&) = delete;
  ~CrashNotice();
};

}  // namespace limn
