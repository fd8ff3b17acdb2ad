#include "base/stopwatch.h"

#include <chrono>
#include <utility>

namespace limn {
namespace {

struct Ledger {
  StageTimes times;
  const char* stage = nullptr;
  double since = 0;

  const char* switch_to(const char* next) {
    const double now = seconds_now();
    if (stage != nullptr) times[stage] += now - since;
    since = now;
    return std::exchange(stage, next);
  }
};

Ledger& ledger() {
  static Ledger instance;
  return instance;
}

}  // namespace

double seconds_now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Stopwatch::Stopwatch(const char* stage) : outer_(ledger().switch_to(stage)) {}
Stopwatch::~Stopwatch() { ledger().switch_to(outer_); }

StageTimes take_stage_times() { return std::exchange(ledger().times, {}); }

}  // namespace limn
