#pragma once

#include <map>
#include <string>

namespace limn {

using StageTimes = std::map<std::string, double>;

double seconds_now();

/// Charges the time of its life to a stage, less that of any stopwatch inside it. For the main thread only.
class Stopwatch {
 public:
  explicit Stopwatch(const char* stage);
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;
  ~Stopwatch();

 private:
  const char* outer_;
};

/// Seconds by stage since the last call.
StageTimes take_stage_times();

}  // namespace limn
