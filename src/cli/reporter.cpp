#include "cli/reporter.h"

#include <unistd.h>

#include "base/stopwatch.h"
#include "base/text.h"
#include "base/waiting.h"
#include "batch/references.h"
#include "output/comparison_reports.h"
#include "output/json_text.h"

namespace limn {
namespace {

std::string as_clock(double seconds) {
  const auto whole = int64_t(std::ceil(seconds));
  return whole < 3600 ? fmt::format("{}:{:02}", whole / 60, whole % 60)
                      : fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void print_note(const std::string& text) { write_to_stream(STDERR_FILENO, as_bytes(text)); }

OrderedJson json_paths(std::vector<std::string> paths) {
  std::ranges::transform(paths, paths.begin(), json_path);
  return paths;
}

std::string record_of(const JobResult& result) {
  const Outcome& outcome = result.outcome;
  const auto rounded = [](double seconds) { return std::round(seconds * 1e4) / 1e4; };
  OrderedJson record;
  if (!result.job.id.empty()) record["id"] = OrderedJson::parse(result.job.id);
  record["input"] = json_path(result.job.input);
  record["status"] =
      outcome.status == Status::Done ? "ok" : (outcome.status == Status::Different ? "different" : "failed");
  record["exit"] = int(outcome.status);
  if (!outcome.error.empty()) record["error"] = outcome.error;
  record.update({{"outputs", json_paths(outcome.written)},
                 {"skipped", json_paths(outcome.skipped)},
                 {"warnings", outcome.warnings},
                 {"device", outcome.device},
                 {"seconds", rounded(result.seconds)},
                 {"stages", OrderedJson::object()}});
  for (const auto& [stage, seconds] : outcome.seconds) record["stages"][stage] = rounded(seconds);
  return with_exact_paths(json_text(record));
}

}  // namespace

void print_problem(const std::string& message) { print_note(fmt::format("limn: {}\n", printable(message))); }

void print_warning(const std::string& message) { print_problem("warning: " + message); }

void print(const std::string& text) { write_file("-", as_bytes(text)); }

void report_comparisons(const std::vector<Comparison>& comparisons, const ComparisonReports& reports,
                        const CompareOptions& options) {
  if (!reports.json.empty()) write_file(reports.json, as_bytes(comparisons_json(comparisons)));
  if (!reports.junit.empty()) write_file(reports.junit, as_bytes(comparisons_junit(comparisons)));
  if (!reports.html.empty()) write_file(reports.html, as_bytes(comparisons_html(comparisons, options)));
}

Reporter::Reporter(const Arguments& arguments, bool answers)
    : arguments_(arguments),
      answers_(answers),
      has_bar_(!arguments.quiet && !answers && isatty(STDERR_FILENO) == 1),
      started_(seconds_now()),
      last_shown_(started_) {}

void Reporter::expect(const std::vector<Job>& jobs) {
  // Only a folder says which models there are. Files that are named one by one may be any part of them.
  const auto is_folder = [](const std::string& input) { return std::filesystem::is_directory(input); };
  if (jobs.empty() || arguments_.command != Command::Render ||
      !std::ranges::all_of(arguments_.render.inputs, is_folder))
    return;
  const Job& first = jobs[0];
  seeks_orphans_ =
      !first.check.reference.empty() && !first.schedule.dry_run && !first.schedule.join && first.schedule.shard == 0;
  for (const Job& job : jobs) {
    if (seeks_orphans_ && (job.schedule.shards > 0 || !job.subject.frames.empty())) incomplete_.push_back(job.name);
  }
}

void Reporter::add_orphans() {
  std::set<Path> used;
  for (const Comparison& comparison : comparisons_)
    used.insert({identity_of(comparison.expected), identity_of(comparison.actual)});
  const Job& job = arguments_.render.job;
  used.insert(identity_of(job.check.compare.ignore));
  for (Comparison& orphan : find_orphans(job, used, incomplete_)) {
    print_problem(fmt::format("{}{}: {}", job.check.update ? "warning: " : "", orphan.name, orphan.problem));
    if (job.check.update) continue;
    status_ = std::max(status_, Status::Different);
    comparisons_.push_back(std::move(orphan));
  }
}

void Reporter::show_progress(size_t done, size_t total) {
  const double now = seconds_now();
  if (!has_bar_ || total < 2 || now - last_shown_ < 0.1) return;
  constexpr size_t width = 30;
  const size_t filled = std::min(done * width / total, width);
  const std::string left =
      done == 0 ? "" : as_clock((now - started_) * double(total - std::min(done, total)) / double(done)) + " left";
  print_note(fmt::format("\r[{}{}] {}/{}  {}\x1b[K", std::string(filled, '#'), std::string(width - filled, ' '), done,
                         total, left));
  bar_is_shown_ = true;
  last_shown_ = now;
}

void Reporter::clear_progress() {
  if (std::exchange(bar_is_shown_, false)) print_note("\r\x1b[K");
}

void Reporter::add(JobResult result) {
  Outcome& outcome = result.outcome;
  if (!outcome.warnings.empty() || outcome.status != Status::Done || !outcome.comparisons.empty() ||
      result.job.schedule.dry_run)
    clear_progress();
  for (const std::string& warning : outcome.warnings) print_warning(warning);
  if (outcome.status != Status::Done) {
    print_problem(outcome.error);
    if (!answers_ || !result.job.check.reference.empty())
      comparisons_.push_back({result.job.input, "", "", outcome.error});
    if (seeks_orphans_) incomplete_.push_back(result.job.name);
  }
  for (Comparison& comparison : outcome.comparisons) {
    if (!comparison.problem.empty()) {
      print_problem(fmt::format("{} differs from {}: {}; --update accepts it", comparison.actual, comparison.expected,
                                comparison.problem));
      outcome.status = std::max(outcome.status, Status::Different);
    }
    comparisons_.push_back(std::move(comparison));
  }
  for (const std::string& path :
       result.job.schedule.dry_run && !answers_ ? outcome.written : std::vector<std::string>())
    print(printable(path) + "\n");
  status_ = std::max(status_, outcome.status);
  jobs_ += result.is_shared_file ? 0 : 1;
  written_ += result.written;
  skipped_ += result.skipped;
  if (outcome.status != Status::Done) failed_.push_back(result.job.input);
  if (answers_ && (!result.is_shared_file || outcome.status != Status::Done)) print(record_of(result) + "\n");
  if (!arguments_.report.empty())
    records_.emplace(result.is_shared_file ? SIZE_MAX : result.job.index, record_of(result));
}

Status Reporter::finish(bool interrupted) {
  clear_progress();
  const double seconds = seconds_now() - started_;
  if (!arguments_.report.empty()) {
    std::vector<std::string> records;
    for (auto& [index, record] : records_) records.push_back(std::move(record));
    const OrderedJson summary = {{"jobs", jobs_},       {"failed", failed_.size()},   {"written", written_},
                                 {"skipped", skipped_}, {"interrupted", interrupted}, {"seconds", seconds}};
    write_file(arguments_.report, as_bytes(fmt::format("{{\"version\":\"{}\",\"summary\":{},\"jobs\":[\n{}\n]}}\n",
                                                       LIMN_VERSION, json_text(summary), join(records, ",\n"))));
  }
  if (interrupted) comparisons_.push_back({"limn", "", "", "the run was interrupted"});
  if (seeks_orphans_ && !interrupted) add_orphans();
  std::ranges::stable_sort(comparisons_, {}, &Comparison::name);
  report_comparisons(comparisons_, arguments_.reports, arguments_.render.job.check.compare);

  const bool says_enough = jobs_ <= 1 && skipped_ == 0 && (!has_bar_ || written_ == 0);
  if (!interrupted && (arguments_.quiet || answers_ || arguments_.render.job.schedule.dry_run || says_enough))
    return status_;
  constexpr size_t most_named = 10;
  std::string summary = fmt::format("{}{}: wrote {} in {:.1f} s", interrupted ? "interrupted after " : "",
                                    counted(jobs_, "job"), counted(written_, "file"), seconds);
  if (skipped_ > 0) summary += fmt::format("; {} up to date", skipped_);
  if (const size_t count = failed_.size(); count > 0) {
    failed_.resize(std::min(count, most_named));
    summary += fmt::format("; {} failed: {}{}", count, join(failed_), count > most_named ? ", ..." : "");
  }
  print_problem(summary);
  return status_;
}

}  // namespace limn
