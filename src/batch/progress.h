#pragma once

#include "batch/plan.h"
#include "batch/records.h"

namespace limn {

/// Finds out what earlier runs have made of one job. It writes nothing.
class Progress {
 public:
  /// `plan` must outlive it.
  explicit Progress(const Plan& plan) : plan_(plan) {}

  /// Of the file that one picture of an output goes to. A gathered file is judged as it was before the job began.
  Freshness of_file(const Output& output, const Plan::Entry& entry);
  /// Of the part that a shard leaves for a gathered file.
  [[nodiscard]] Freshness of_part(size_t output, const Plan::Entry& entry) const;

 private:
  const Plan& plan_;
  std::map<Path, Freshness> gathered_;
};

/// Notes in the outcome that a file which is up to date was left alone.
void note_skipped(const Path& path, Freshness freshness, Outcome& outcome);

}  // namespace limn
