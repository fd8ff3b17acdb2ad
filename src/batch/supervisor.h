#pragma once

#include "batch/path_ledger.h"
#include "batch/running_job.h"
#include "batch/sheet_sizes.h"

namespace limn {

/// Where jobs come from.
struct JobSource {
  /// The next job, if one is there now.
  std::function<std::optional<Job>()> next;
  /// Whether there will be no more.
  std::function<bool()> exhausted;
  int descriptor = -1;         // for a source that may have more when this can be read
  std::function<void()> read;  // is called then
  size_t count = 0;            // 0 if it is not known
};

struct RunSettings {
  int workers = 0;  // 0 for as many as the machine allows
  bool lists_files = false;
  bool only_claims = false;  // plans each job, and fails as a whole if their outputs collide
  std::function<void(JobResult)> on_result;
  /// Pictures done, and an estimate of all.
  std::function<void(size_t done, size_t total)> on_progress;
};

/// Runs the jobs, which have been announced, on worker processes. A job that fails, crashes or passes a limit ends
/// alone. Returns the signal that interrupted the run, or 0.
int run_jobs(const JobSource& source, const RunSettings& settings, PathLedger& ledger, SheetSizes& sheets);

}  // namespace limn
