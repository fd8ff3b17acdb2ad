#include "batch/worker.h"

#include "base/stopwatch.h"
#include "batch/gathering.h"
#include "batch/pieces.h"
#include "batch/records.h"
#include "output/encoding.h"

namespace limn {
namespace {

/// A pattern, or a folder that holds files named as the outputs are.
Path beside_output(const std::string& given, const Output& output, const NameParts& parts) {
  std::error_code ignored;
  if (Path(given).has_extension() && !std::filesystem::is_directory(given, ignored))
    return Pattern(given).expand(parts);
  const std::string& text = output.pattern.text();
  const size_t fixed = Path(text.substr(0, text.find_first_of("{#%"))).remove_filename().native().size();
  return Path(given) / Pattern(text.substr(fixed)).expand(parts);
}

void compare_with_reference(Plan& plan, const Plan::Entry& entry, Outcome& outcome) {
  const Job& job = plan.job();
  const auto color = std::ranges::find_if(
      plan.outputs(), [](const Output& output) { return output.pass == Pass::Color && !output.gathers(); });
  if (color == plan.outputs().end()) bad_input("--reference needs an image file among the outputs");
  const Path actual = color->pattern.expand(entry.parts);
  const Path expected = beside_output(job.reference, *color, entry.parts);
  if (identity_of(expected) == identity_of(actual))
    bad_input("{} is both the output and the reference; choose another -o", actual.string());
  if ((plan.size() > 1 || !job.alone) && expected == job.reference)
    bad_input("--reference {}: several pictures need a folder or a pattern", job.reference);
  if (job.update && extension_of(expected) != extension_of(actual))
    bad_input("--update: {} and {} differ in format", expected.string(), actual.string());
  const Path diff = job.diff.empty() ? Path() : beside_output(job.diff, *color, entry.parts).replace_extension(".png");
  Comparison comparison = compare_files(actual, expected, actual, job.compare, diff);
  // A reference that still matches is left alone, so that noise does not churn it.
  if (job.update && !comparison.problem.empty()) {
    write_file(expected, read_file(actual));
    outcome.written.push_back(expected);
    comparison.problem.clear();
  }
  outcome.comparisons.push_back(std::move(comparison));
}

}  // namespace

bool Worker::is_needed(const Plan& plan, size_t index, const Plan::Entry& entry, Outcome& outcome) {
  const Job& job = plan.job();
  const Output& output = plan.outputs()[index];
  const Path path = output.pattern.expand(entry.parts);
  if (!output.gathers() || output.to_stdout) {
    if (job.join) return false;
    if (output.to_stdout || !job.resume || !is_up_to_date(path, plan.recipe(output, &entry))) return true;
    outcome.skipped.push_back(path);
    return false;
  }
  if ((job.resume || job.join) && (job.alone || !output.spans_jobs())) {
    if (!finished_.contains(path))
      finished_[path] = is_up_to_date(recorded_file(output, path), plan.recipe(output, nullptr));
    if (finished_[path]) outcome.skipped.push_back(path);
    if (finished_[path]) return false;
  }
  if (!job.join && !(job.resume && job.shards > 0)) return true;
  const Path part = part_path(plan, index, entry);
  std::optional<Piece> piece = load_part(part, plan.recipe(output, &entry));
  if (!job.join) return !piece;
  if (!piece)
    bad_input("cannot join {}: {} is missing or was made with other settings; run its shard again", path.string(),
              part.string());
  if (job.dry_run) return true;
  outcome.pieces.push_back(std::move(*piece));
  return false;
}

void Worker::make_shot(Plan& plan, size_t index, int threads, Outcome& outcome) {
  const Job& job = plan.job();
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
    outcome.shows_nothing = picture.shows_nothing;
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
        commit_with_record(file, plan.recipe(output, &entry), job.resume);
        outcome.written.push_back(path);
      } else if (job.shards > 0 && !output.to_stdout) {
        save_part(make_piece(plan, i, entry, picture, shot), part_path(plan, i, entry), plan.recipe(output, &entry));
      } else {
        outcome.pieces.push_back(make_piece(plan, i, entry, picture, shot));
      }
    }
  }
  if (!job.reference.empty() && !job.join) compare_with_reference(plan, entry, outcome);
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
      finished_.clear();
      plan_.emplace(*task.job, assets_);
    }
    if (task.shot != Task::plan) return make_shot(*plan_, task.shot, threads, outcome);
    outcome.shots = plan_->size();
    outcome.warnings = plan_->warnings();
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
