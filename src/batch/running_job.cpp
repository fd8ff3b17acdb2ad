#include "batch/running_job.h"

#include "base/stopwatch.h"
#include "batch/pieces.h"
#include "batch/wire.h"

namespace limn {

RunningJob::RunningJob(Job job, SharedFiles& shared, bool lists_files)
    : shared_(shared), lists_files_(lists_files), started_(seconds_now()) {
  result_.job = std::move(job);
}

double RunningJob::age() const { return seconds_now() - started_ - excused_; }

std::optional<size_t> RunningJob::take_shot(size_t window) {
  if (shots_left() == 0 || handed_out_ >= done_ + window) return std::nullopt;
  return handed_out_++;
}

void RunningJob::fail_with(Status status, const std::string& message) {
  if (!failed()) record_failure(job(), result_.outcome, [&] { fail(status, "{}", message); });
}

void RunningJob::accept(size_t shot, Outcome outcome) {
  Outcome& total = result_.outcome;
  for (const auto& [stage, seconds] : outcome.seconds) total.seconds[stage] += seconds;
  if (!outcome.device.empty()) total.device = outcome.device;
  if (outcome.status != Status::Done) fail_with(outcome.status, outcome.error);
  if (shot == Task::plan) {
    planned_ = true;
    shots_ = outcome.shots;
    total.warnings = outcome.warnings;
    return;
  }
  waiting_[shot] = std::move(outcome);
  // A failed job still lists what it wrote.
  while (!waiting_.empty() && (failed() || waiting_.begin()->first == done_)) {
    absorb(std::move(waiting_.extract(waiting_.begin()).mapped()));
    ++done_;
  }
}

void RunningJob::note(std::vector<std::string>& list, const std::string& path) {
  ++(&list == &result_.outcome.written ? result_.written : result_.skipped);
  if (lists_files_ || job().schedule.dry_run) list.push_back(path);
}

void RunningJob::absorb(Outcome outcome) {
  Outcome& total = result_.outcome;
  // Every shot names a gathered file, and it is listed once.
  const std::set<std::string> before = std::exchange(recent_, {});
  for (const auto& [from, to] : {std::pair{&outcome.written, &total.written}, {&outcome.skipped, &total.skipped}}) {
    for (const std::string& path : *from) {
      if (!before.contains(*recent_.insert(path).first)) note(*to, path);
    }
  }
  std::ranges::move(outcome.comparisons, std::back_inserter(total.comparisons));
  if (outcome.shows_nothing) ++blank_;
  for (Piece& piece : outcome.pieces) {
    if (!failed()) record_failure(job(), total, [&] { gather(std::move(piece)); });
  }
}

void RunningJob::gather(Piece piece) {
  if (!job().delivery.alone && Output(piece.argument).spans_jobs()) return shared_.add(job(), std::move(piece));
  auto gathering = std::ranges::find(own_, piece.path, &Gathering::path);
  if (gathering == own_.end()) {
    // A video is complete once its output moves on to another name, so only one encoder runs for each.
    const auto earlier = std::ranges::find(own_, piece.output, &Gathering::output);
    if (earlier != own_.end() && earlier->is_video()) complete(earlier);
    gathering = own_.emplace(own_.end(), job(), piece);
  }
  gathering->add(job().index, std::move(piece));
}

void RunningJob::complete(std::list<Gathering>::iterator gathering) {
  if (gathering->finish()) note(result_.outcome.written, gathering->path());
  if (job().schedule.join) joined_.push_back(gathering->path());
  own_.erase(gathering);
}

JobResult RunningJob::finish(const std::function<bool(const SharedFiles::File&)>& is_due) {
  if (blank_ == shots_ && shots_ > 0) {
    const std::string message =
        "nothing is in view: the scene is empty, the camera looks away, or only the backs of faces are turned to it";
    if (job().subject.strict) fail_with(Status::BadInput, message);
    if (!job().subject.strict) result_.outcome.warnings.push_back(fmt::format("{}: {}", job().input, message));
  }
  while (!failed() && !own_.empty()) record_failure(job(), result_.outcome, [&] { complete(own_.begin()); });
  own_.clear();
  for (auto& [identity, file] : shared_.files()) {
    if (failed() || !is_due(file)) continue;
    record_failure(job(), result_.outcome, [&, &due = file] {
      if (shared_.write(due)) note(result_.outcome.written, due.gathering.path());
    });
  }
  if (failed()) shared_.note_failure(job(), shots_ > 0);
  if (!failed()) std::ranges::for_each(joined_, remove_parts);
  result_.seconds = seconds_now() - started_;
  return std::move(result_);
}

}  // namespace limn
