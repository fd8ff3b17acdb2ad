#include "batch/worker.h"

#include "base/stopwatch.h"
#include "batch/gathering.h"
#include "batch/pieces.h"
#include "batch/records.h"
#include "batch/references.h"
#include "output/encoding.h"

namespace limn {
namespace {

[[noreturn]] void fail_to_join(const Path& missing) {
  bad_input("cannot join: {} is missing or was made with other settings; run its shard again", missing.string());
}

/// Notes a file that is up to date. Returns whether it is.
bool skips(Freshness freshness, const Path& path, Outcome& outcome) {
  if (freshness != Freshness::Stale) outcome.skipped.push_back(path);
  outcome.shows_nothing |= freshness == Freshness::FreshButBlank;
  return freshness != Freshness::Stale;
}

}  // namespace

Freshness Worker::gathered_freshness(const Plan& plan, const Output& output, const Path& path) {
  const Job& job = plan.job();
  if ((!job.resume && !job.join) || (!job.alone && output.spans_jobs())) return Freshness::Stale;
  const auto [known, is_new] = gathered_.try_emplace(path, Freshness::Fresh);
  if (!is_new) return known->second;
  for (const Path& file : gathered_files(output, path)) {
    if (known->second != Freshness::Stale) known->second = freshness_of(file, plan.recipe(output, nullptr));
  }
  return known->second;
}

bool Worker::is_needed(const Plan& plan, size_t index, const Plan::Entry& entry, Outcome& outcome) {
  const Job& job = plan.job();
  const Output& output = plan.outputs()[index];
  const Path path = output.pattern.expand(entry.parts);
  if (!job.resume || output.to_stdout) return true;
  if (!output.gathers()) return !skips(freshness_of(path, plan.recipe(output, &entry)), path, outcome);
  if (skips(gathered_freshness(plan, output, path), path, outcome)) return false;
  const auto part =
      job.shards > 0 ? read_part(part_path(plan, index, entry), plan.recipe(output, &entry)) : std::nullopt;
  outcome.shows_nothing |= part && part->shows_nothing;
  return !part;
}

void Worker::check_shards_are_done(const Plan& plan) {
  for (size_t shot = 0; shot < plan.size(); ++shot) {
    const Plan::Entry entry = plan.entry(shot);
    for (size_t index = 0; index < plan.outputs().size(); ++index) {
      const Output& output = plan.outputs()[index];
      const Path path = output.pattern.expand(entry.parts);
      const uint64_t recipe = plan.recipe(output, &entry);
      if (!output.gathers()) {
        // A file that was copied from another machine may have lost its record.
        std::error_code ignored;
        const bool is_there =
            has_record(path) ? freshness_of(path, recipe) != Freshness::Stale : std::filesystem::exists(path, ignored);
        if (!is_there) fail_to_join(path);
      } else if (!output.to_stdout && gathered_freshness(plan, output, path) == Freshness::Stale &&
                 !read_part(part_path(plan, index, entry), recipe)) {
        fail_to_join(part_path(plan, index, entry));
      }
    }
  }
}

void Worker::join_shot(const Plan& plan, size_t shot, Outcome& outcome) {
  const Plan::Entry entry = plan.entry(shot);
  for (size_t index = 0; index < plan.outputs().size(); ++index) {
    const Output& output = plan.outputs()[index];
    const Path path = output.pattern.expand(entry.parts);
    if (!output.gathers() || output.to_stdout || skips(gathered_freshness(plan, output, path), path, outcome)) continue;
    if (plan.job().dry_run) {
      outcome.written.push_back(path);
      continue;
    }
    std::optional<Piece> part = read_part(part_path(plan, index, entry), plan.recipe(output, &entry));
    if (!part) fail_to_join(part_path(plan, index, entry));
    outcome.shows_nothing |= part->shows_nothing;
    outcome.pieces.push_back(restored(std::move(*part)));
  }
}

void Worker::make_shot(const Plan& plan, size_t index, int threads, Outcome& outcome) {
  const Job& job = plan.job();
  if (job.join) return join_shot(plan, index, outcome);
  const Plan::Entry entry = plan.entry(index);
  std::vector<size_t> needed;
  PictureRequest request;
  for (size_t i = 0; i < plan.outputs().size(); ++i) {
    if (!is_needed(plan, i, entry, outcome)) continue;
    if (job.dry_run) outcome.written.push_back(plan.outputs()[i].pattern.expand(entry.parts));
    plan.outputs()[i].add_to(request, entry.sequence.first().output);
    needed.push_back(i);
  }
  if (job.dry_run) return;
  if (!needed.empty()) {
    const auto shot_at = [&](double offset) {
      const Stopwatch stopwatch("pose");
      return entry.sequence.shot(entry.viewpoint, {entry.parts.frame, offset});
    };
    const Shot shot = shot_at(0);
    const Picture& picture = renderer_.render([&](double offset) { return offset == 0 ? shot : shot_at(offset); },
                                              request, {job.device, threads, plan.size()});
    outcome.device = renderer_.device_name();
    outcome.shows_nothing |= picture.shows_nothing;
    if (picture.shows_nothing && job.strict && plan.size() == 1)
      bad_input("nothing is in view (an error with --strict)");

    const Stopwatch stopwatch("encode");
    for (const size_t i : needed) {
      const Output& output = plan.outputs()[i];
      const Path path = output.pattern.expand(entry.parts);
      if (!output.gathers()) {
        const Bytes bytes = within(path, [&] { return encode_output(output, picture, shot); });
        const Stopwatch writing("write");
        AtomicFile file(path);
        file.write(bytes);
        const uint64_t recipe = plan.recipe(output, &entry);
        commit_with_record(file, picture.shows_nothing ? blank_recipe(recipe) : recipe, job.resume);
        outcome.written.push_back(path);
      } else if (job.shards > 0 && !output.to_stdout) {
        save_part(make_piece(plan, i, entry, picture, shot), part_path(plan, i, entry), plan.recipe(output, &entry));
      } else {
        outcome.pieces.push_back(make_piece(plan, i, entry, picture, shot));
      }
    }
  }
  if (!job.reference.empty()) compare_with_references(job, plan.outputs(), entry.parts, outcome);
}

Outcome Worker::perform(const Task& task, int threads) {
  Outcome outcome;
  if (task.job) plan_.reset();
  if (!task.job && !plan_) {
    outcome.status = Status::BadInput;  // planning failed, which has been reported
    return outcome;
  }
  record_failure(task.job ? *task.job : plan_->job(), outcome, [&] {
    if (task.job) {
      gathered_.clear();
      plan_.emplace(*task.job, assets_);
    }
    if (task.shot != Task::plan) return make_shot(*plan_, task.shot, threads, outcome);
    outcome.shots = plan_->size();
    outcome.footprint = plan_->footprint();
    outcome.warnings = plan_->warnings();
    if (plan_->job().join) check_shards_are_done(*plan_);
  });
  outcome.seconds = take_stage_times();
  return outcome;
}

void Worker::preload(int threads) {
  if (!plan_) return;
  const Plan::Entry entry = plan_->entry(0);
  PictureRequest request;
  for (const Output& output : plan_->outputs()) output.add_to(request, entry.sequence.first().output);
  const Stopwatch stopwatch("pose");
  const Shot shot = entry.sequence.shot(entry.viewpoint, {entry.parts.frame});
  if (request.wants_color() || request.wants_data()) renderer_.preload(shot, request, threads);
}

}  // namespace limn
