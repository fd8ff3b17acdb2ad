#include <unistd.h>

#include <csignal>
#include <deque>

#include "base/text.h"
#include "base/waiting.h"
#include "batch/job_list.h"
#include "batch/supervisor.h"
#include "cli/jobs.h"
#include "cli/reporter.h"
#include "cli/subcommands.h"

namespace limn {
namespace {

std::optional<Job> take_first(std::deque<Job>& jobs) {
  if (jobs.empty()) return std::nullopt;
  Job job = std::move(jobs.front());
  jobs.pop_front();
  return job;
}

JobSource source_of(std::deque<Job>& jobs) {
  return {[&] { return take_first(jobs); }, [&] { return jobs.empty(); }, -1, {}, jobs.size()};
}

int end_by(int signal) {
  std::raise(signal);  // so that a shell's loop stops too
  return 128 + signal;
}

int run(const Arguments& arguments, const JobSource& source, Reporter& reporter, PathLedger& ledger,
        SheetSizes& sheets) {
  const RunSettings settings{.workers = arguments.workers,
                             .lists_files = source.count == 0 || !arguments.report.empty(),
                             .on_result = [&](JobResult result) { reporter.add(std::move(result)); },
                             .on_progress = [&](size_t done, size_t total) { reporter.show_progress(done, total); }};
  try {
    const int signal = run_jobs(source, settings, ledger, sheets);
    const Status status = reporter.finish(signal != 0);
    return signal == 0 ? int(status) : end_by(signal);
  } catch (const Error&) {
    if (Interrupts::received() == 0) throw;
    return end_by(Interrupts::received());  // it came while we waited to print
  }
}

void add_reports(const Arguments& arguments, PathLedger& ledger) {
  for (const std::string& report :
       {arguments.report, arguments.reports.json, arguments.reports.junit, arguments.reports.html}) {
    ledger.add_output(report);
  }
}

/// Loads the jobs whose outputs may collide, so that the run is refused before anything is rendered. Returns the signal
/// that interrupted this, or 0.
int claim_for_suspects(const Arguments& arguments, const std::vector<Job>& jobs, PathLedger& ledger) {
  const std::vector<Job> found = find_suspects(jobs);
  if (found.empty()) return 0;
  std::deque<Job> suspects(found.begin(), found.end());
  const RunSettings settings{.workers = arguments.workers,
                             .only_claims = true,
                             .on_result = [](const JobResult&) {},
                             .on_progress = [](size_t, size_t) {}};
  SheetSizes unused;
  return run_jobs(source_of(suspects), settings, ledger, unused);
}

int run_list(const Arguments& arguments, std::vector<Job> jobs) {
  arrange(jobs);
  PathLedger ledger;
  if (arguments.command == Command::Batch) ledger.add_input(arguments.render.inputs[0]);
  SheetSizes sheets;
  for (const Job& job : jobs) {
    announce(job, ledger);
    sheets.expect(job);
  }
  add_reports(arguments, ledger);
  if (const int signal = claim_for_suspects(arguments, jobs, ledger)) return end_by(signal);

  Reporter reporter(arguments, false);
  reporter.expect(jobs);
  std::deque<Job> left;
  for (Job& job : std::exchange(jobs, {})) {
    if (falls_to_this_shard(job)) left.push_back(std::move(job));
  }
  return run(arguments, source_of(left), reporter, ledger, sheets);
}

/// Readies a job from standard input. One that is wrong is given a problem, and answered with it in its turn.
void prepare_streamed(Job& job, const Arguments& arguments, PathLedger& ledger) try {
  const std::vector<Output> outputs(job.delivery.outputs.begin(), job.delivery.outputs.end());
  job.delivery.alone = std::ranges::none_of(outputs, &Output::spans_jobs);
  job.delivery.names_outputs = job.delivery.outputs != arguments.render.job.delivery.outputs;
  if (std::ranges::any_of(outputs, &Output::to_stdout))
    bad_input("standard output carries the answers, so an output must be a file");
  announce(job, ledger);
} catch (const Error& error) {
  job.problem = error.what();
}

bool is_blank_or_comment(std::string_view line) {
  if (line.starts_with("\xef\xbb\xbf")) line = trimmed(line.substr(3));
  return line.empty() || line.starts_with("//") || line.starts_with('#');
}

/// Answers each line of standard input as soon as its job is done.
int serve(const Arguments& arguments) {
  if (!arguments.render.shard.empty())
    bad_input("--shard needs the whole list of jobs, so it cannot read standard input");
  std::deque<Job> ready;
  std::string pending;
  size_t lines = 0;
  size_t jobs = 0;
  PathLedger ledger(true);
  ledger.add_input("/proc/self/fd/0");  // it may be a file
  add_reports(arguments, ledger);
  bool closed = false;
  const auto read_lines = [&] {
    std::array<char, 1 << 16> chunk{};
    const ssize_t size = read(STDIN_FILENO, chunk.data(), chunk.size());
    closed = size <= 0;
    pending += closed ? std::string_view("\n") : std::string_view(chunk.data(), size);
    for (size_t end = pending.find('\n'); end != std::string::npos;
         pending.erase(0, end + 1), end = pending.find('\n')) {
      const std::string_view line = trimmed(std::string_view(pending).substr(0, end));
      ++lines;
      if (is_blank_or_comment(line)) continue;
      for (Job& job : jobs_of_line(line, fmt::format("line {}", lines), arguments.render)) {
        job.index = jobs++;
        prepare_streamed(job, arguments, ledger);
        ready.push_back(std::move(job));
      }
    }
  };
  Reporter reporter(arguments, true);
  SheetSizes sheets;
  const JobSource source{[&] { return take_first(ready); }, [&] { return closed && ready.empty(); }, STDIN_FILENO,
                         read_lines, 0};
  return run(arguments, source, reporter, ledger, sheets);
}

}  // namespace

int render_command(const Arguments& arguments) {
  const ComparisonReports& reports = arguments.reports;
  if (arguments.render.job.check.reference.empty() &&
      !(reports.json + reports.junit + reports.html + arguments.render.job.check.diff).empty()) {
    print_warning("nothing is compared without --reference");
  }
  return run_list(arguments, expand_inputs(make_job(arguments.render), arguments.render.inputs, print_warning));
}

int batch_command(const Arguments& arguments) {
  (void)make_job(arguments.render);
  const std::string& list = arguments.render.inputs[0];
  if (list == "-") return serve(arguments);
  const Bytes file = read_file(list);
  if (as_text(file).starts_with("\xff\xfe") || as_text(file).starts_with("\xfe\xff"))
    bad_input("{}: the file is UTF-16; save it as UTF-8", list);
  std::vector<Job> jobs;
  size_t number = 0;
  for (const std::string_view line :
       split(as_text(file), as_text(file).find('\n') == std::string_view::npos ? "\r" : "\n")) {
    ++number;
    if (!is_blank_or_comment(line))
      std::ranges::move(jobs_of_line(line, fmt::format("{}: line {}", list, number), arguments.render),
                        std::back_inserter(jobs));
  }
  return run_list(arguments, std::move(jobs));
}

}  // namespace limn
