#include "batch/worker.h"

#include "base/stopwatch.h"
#include "batch/job_list.h"
#include "batch/joining.h"
#include "batch/machine.h"
#include "batch/pieces.h"
#include "batch/references.h"
#include "output/encoding.h"

namespace limn {
namespace {

/// Returns the outputs that still need this picture, and notes the others in the outcome.
std::vector<size_t> skip_what_is_done(const Plan& plan, Progress& progress, const Plan::Entry& entry,
                                      Outcome& outcome) {
  const Schedule& schedule = plan.job().schedule;
  std::vector<size_t> needed;
  for (size_t index = 0; index < plan.outputs().size(); ++index) {
    const Output& output = plan.outputs()[index];
    const bool resumes = schedule.resume && !output.to_stdout;
    if (const Freshness file = resumes ? progress.of_file(output, entry) : Freshness::Stale; file != Freshness::Stale) {
      note_skipped(output.pattern.expand(entry.parts), file, outcome);
      continue;
    }
    const bool has_parts = resumes && output.gathers() && schedule.shards > 0;
    const Freshness part = has_parts ? progress.of_part(index, entry) : Freshness::Stale;
    outcome.shows_nothing |= part == Freshness::FreshButBlank;
    if (part == Freshness::Stale) needed.push_back(index);
  }
  return needed;
}

void deliver(const Plan& plan, size_t index, const Plan::Entry& entry, const Picture& picture, const Shot& shot,
             Outcome& outcome) {
  const Stopwatch stopwatch("encode");
  const Schedule& schedule = plan.job().schedule;
  const Output& output = plan.outputs()[index];
  const uint64_t recipe = plan.recipe(output, &entry);
  if (!output.gathers()) {
    const Path path = output.pattern.expand(entry.parts);
    const Bytes bytes = within(path, [&] { return encode_output(output, picture, shot); });
    const Stopwatch writing("write");
    AtomicFile file(path);
    file.write(bytes);
    commit_with_record(file, picture.shows_nothing ? blank_recipe(recipe) : recipe, schedule.resume);
    outcome.written.push_back(path);
  } else if (schedule.shards > 0 && !output.to_stdout) {
    save_part(make_piece(plan, index, entry, picture, shot), part_path(plan, index, entry), recipe);
  } else {
    outcome.pieces.push_back(make_piece(plan, index, entry, picture, shot));
  }
}

void render_shot(Renderer& renderer, const Plan& plan, const Plan::Entry& entry, const std::vector<size_t>& outputs,
                 int threads, Outcome& outcome) {
  const Subject& subject = plan.job().subject;
  PictureRequest request;
  for (const size_t index : outputs) plan.outputs()[index].add_to(request, entry.sequence.first().output);
  const auto shot_at = [&](double offset) {
    const Stopwatch stopwatch("pose");
    return entry.sequence.shot(entry.viewpoint, {entry.parts.frame, offset});
  };
  const Shot shot = shot_at(0);
  const Picture& picture = renderer.render([&](double offset) { return offset == 0 ? shot : shot_at(offset); }, request,
                                           {.device = subject.device, .threads = threads, .pictures = plan.size()});
  outcome.device = renderer.device_name();
  outcome.shows_nothing |= picture.shows_nothing;
  if (picture.shows_nothing && subject.strict && plan.size() == 1)
    bad_input("nothing is in view (an error with --strict)");
  for (const size_t index : outputs) deliver(plan, index, entry, picture, shot, outcome);
}

}  // namespace

void Worker::make_shot(size_t shot, int threads, Outcome& outcome) {
  const Plan& plan = current_->plan;
  const Job& job = plan.job();
  if (job.schedule.join) return join_shot(plan, current_->progress, shot, outcome);
  const Plan::Entry entry = plan.entry(shot);
  const std::vector<size_t> needed = skip_what_is_done(plan, current_->progress, entry, outcome);
  if (job.schedule.dry_run) {
    for (const size_t index : needed) outcome.written.push_back(plan.outputs()[index].pattern.expand(entry.parts));
    return;
  }
  if (!needed.empty()) render_shot(renderer_, plan, entry, needed, threads, outcome);
  if (!job.check.reference.empty()) compare_with_references(job, plan.outputs(), entry.parts, outcome);
}

Outcome Worker::perform(const Task& task, int threads) {
  Outcome outcome;
  if (task.job) current_.reset();
  if (!task.job && !current_) {
    outcome.status = Status::BadInput;  // planning failed, which has been reported
    return outcome;
  }
  record_failure(task.job ? *task.job : current_->plan.job(), outcome, [&] {
    if (task.job && threads > 1 && is_sole_picture(*task.job)) {
      renderer_.expect_device(task.job->subject.device);
      reuse_freed_memory();
    }
    if (task.job) current_ = std::make_unique<Current>(*task.job, assets_);
    if (task.shot != Task::plan) return make_shot(task.shot, threads, outcome);
    outcome.shots = current_->plan.size();
    outcome.footprint = current_->plan.footprint();
    outcome.warnings = current_->plan.warnings();
    if (current_->plan.job().schedule.join) check_shards_are_done(current_->plan, current_->progress);
  });
  outcome.seconds = take_stage_times();
  return outcome;
}

void Worker::preload(int threads) {
  if (!current_) return;
  const Plan::Entry entry = current_->plan.entry(0);
  PictureRequest request;
  for (const Output& output : current_->plan.outputs()) output.add_to(request, entry.sequence.first().output);
  const Stopwatch stopwatch("pose");
  const Shot shot = entry.sequence.shot(entry.viewpoint, {entry.parts.frame});
  if (request.wants_color() || request.wants_data()) renderer_.preload(shot, request, threads);
}

}  // namespace limn
