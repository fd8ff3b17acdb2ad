#pragma once

#include <list>

#include "batch/shared_files.h"

namespace limn {

/// What a job came to.
struct JobResult {
  Job job;
  Outcome outcome;  // all its tasks' together
  double seconds = 0;
  size_t written = 0;  // the outcome lists files only if the run asks for that
  size_t skipped = 0;
  bool is_shared_file = false;  // stands for a file that several jobs made, and not for a job
};

/// The supervisor's account of one job: which shots are out, and their outcomes put back in order.
class RunningJob {
 public:
  RunningJob(Job job, SharedFiles& shared, bool lists_files);

  [[nodiscard]] const Job& job() const { return result_.job; }
  [[nodiscard]] bool failed() const { return result_.outcome.status != Status::Done; }
  [[nodiscard]] bool is_planned() const { return planned_; }
  [[nodiscard]] bool is_over() const { return failed() || (planned_ && done_ == shots_); }
  [[nodiscard]] size_t shots() const { return shots_; }
  [[nodiscard]] size_t done() const { return done_; }
  /// Seconds since it started, less those that it is excused: those that went to another job's files.
  [[nodiscard]] double age() const;
  void excuse(double seconds) { excused_ += seconds; }

  /// The next shot to hand out, unless more than `window` would then wait for an earlier one.
  std::optional<size_t> take_shot(size_t window);
  [[nodiscard]] size_t shots_left() const { return failed() ? 0 : shots_ - handed_out_; }

  void accept(size_t shot, Outcome outcome);
  void fail_with(Status status, const std::string& message);
  /// For a job that will be run again: its result is not to be reported.
  void abandon() { abandoned_ = true; }
  [[nodiscard]] bool is_abandoned() const { return abandoned_; }
  /// Completes the job's own gathered files, and those shared ones that `is_due` picks.
  JobResult finish(const std::function<bool(const SharedFiles::File&)>& is_due);

 private:
  void absorb(Outcome outcome);
  void gather(Piece piece);
  void complete(std::list<Gathering>::iterator gathering);
  void note(std::vector<std::string>& list, const std::string& path);

  JobResult result_;
  SharedFiles& shared_;
  bool lists_files_;
  double started_;
  double excused_ = 0;
  bool planned_ = false;
  bool abandoned_ = false;
  size_t shots_ = 0;
  size_t handed_out_ = 0;
  size_t done_ = 0;
  size_t blank_ = 0;
  std::map<size_t, Outcome> waiting_;
  std::list<Gathering> own_;
  std::vector<std::string> joined_;
  std::set<std::string> recent_;
};

}  // namespace limn
