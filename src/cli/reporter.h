#pragma once

#include "batch/running_job.h"
#include "cli/arguments.h"

namespace limn {

/// A line on standard error. Text from files cannot steer the terminal through it.
void print_problem(const std::string& message);
void print_warning(const std::string& message);
/// Fails if standard output cannot take it.
void print(const std::string& text);

/// Writes the reports that were asked for.
void report_comparisons(const std::vector<Comparison>& comparisons, const ComparisonReports& reports,
                        const CompareOptions& options);

/// Tells the user how a run goes: progress, failures as they happen, and a summary and a report at the end.
class Reporter {
 public:
  /// With `answers`, each result is also a line of JSON on standard output.
  Reporter(const Arguments& arguments, bool answers);

  /// All the jobs of the run, over all shards.
  void expect(const std::vector<Job>& jobs);
  void show_progress(size_t done, size_t total);
  void add(JobResult result);
  /// Returns the gravest status that any job had.
  Status finish(bool interrupted);

 private:
  void clear_progress();
  void add_orphans();

  const Arguments& arguments_;
  bool answers_;
  bool has_bar_;
  bool bar_is_shown_ = false;
  double started_;
  double last_shown_;
  Status status_ = Status::Done;
  size_t jobs_ = 0;
  size_t written_ = 0;
  size_t skipped_ = 0;
  std::vector<std::string> failed_;
  std::multimap<size_t, std::string> records_;
  std::vector<Comparison> comparisons_;
  bool seeks_orphans_ = false;
  std::vector<std::string> incomplete_;  // the names of jobs whose references were not all compared
};

}  // namespace limn
