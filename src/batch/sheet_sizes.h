#pragma once

#include "batch/job.h"

namespace limn {

/// Refuses a sheet that its format could not hold, as soon as that is certain.
class SheetSizes {
 public:
  /// A job that has yet to be planned.
  void expect(const Job& job);
  /// Fails if one of the job's sheets, with `spans_jobs` as given, is too large.
  void add(const Job& job, const Footprint& footprint, bool spans_jobs);

 private:
  struct Sheet {
    size_t cells = 0;
    ivec2 largest{1};
  };

  std::map<Path, Sheet> shared_;
  std::map<uint64_t, size_t> waiting_;  // how many jobs are to come, by their settings
  std::set<size_t> counted_;
};

}  // namespace limn
