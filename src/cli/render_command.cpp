#include <unistd.h>

#include <csignal>
#include <deque>

#include "base/text.h"
#include "batch/job_list.h"
#include "batch/plan.h"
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

int run(const Arguments& arguments, const JobSource& source, bool answers) {
  Reporter reporter(arguments, answers);
  const RunSettings settings{arguments.workers, answers || !arguments.report.empty(),
                             [&](JobResult result) { reporter.add(std::move(result)); },
                             [&](size_t done, size_t total) { reporter.show_progress(done, total); }};
  const int signal = run_jobs(source, settings);
  const Status status = reporter.finish(signal != 0);
  if (signal == 0) return int(status);
  std::raise(signal);  // so that a shell's loop stops too
  return 128 + signal;
}

void check_reports_spare_inputs(const Arguments& arguments, const std::vector<Job>& jobs) {
  for (const std::string& report :
       {arguments.report, arguments.reports.json, arguments.reports.junit, arguments.reports.html}) {
    std::error_code ignored;
    if (report.empty() || !std::filesystem::exists(report, ignored)) continue;
    const auto is_report = [&](const std::string& input) {
      return std::filesystem::equivalent(input, report, ignored);
    };
    if (is_report(arguments.render.inputs[0]) ||
        std::ranges::any_of(jobs, [&](const Job& job) { return is_report(job.input) || is_report(job.stage); })) {
      bad_input("the report {} is also an input", report);
    }
  }
}

int run_list(const Arguments& arguments, std::vector<Job> jobs) {
  check_reports_spare_inputs(arguments, jobs);
  arrange(jobs);
  std::deque<Job> left(std::make_move_iterator(jobs.begin()), std::make_move_iterator(jobs.end()));
  jobs = std::vector<Job>();
  return run(arguments, {[&] { return take_first(left); }, [&] { return left.empty(); }, -1, {}, left.size()}, false);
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
        if (std::ranges::any_of(job.outputs, &Output::to_stdout,
                                [](const std::string& text) { return Output(text); })) {
          job.problem = "standard output carries the answers, so an output must be a file";
        }
        ready.push_back(std::move(job));
      }
    }
  };
  return run(arguments,
             {[&] { return take_first(ready); }, [&] { return closed && ready.empty(); }, STDIN_FILENO, read_lines, 0},
             true);
}

}  // namespace

int render_command(const Arguments& arguments) {
  return run_list(arguments, expand_inputs(make_job(arguments.render), arguments.render.inputs));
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
