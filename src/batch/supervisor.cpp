#include "batch/supervisor.h"

#include <poll.h>
#include <unistd.h>

#include <deque>

#include "base/stopwatch.h"
#include "base/waiting.h"
#include "batch/crash_notice.h"
#include "batch/job_list.h"
#include "batch/machine.h"
#include "batch/worker_process.h"

namespace limn {
namespace {

struct Slot {
  Slot(Worker& worker, int threads) : process(worker, threads) {}

  WorkerProcess process;
  RunningJob* job = nullptr;  // the one that it has loaded
  std::deque<size_t> tasks;
  size_t jobs_done = 0;
};

std::string past_timeout(const Job& job) {
  return fmt::format("it took longer than --timeout {:g}", job.schedule.timeout);
}

bool is_past_memory_limit(const Job& job, pid_t process) {
  return job.schedule.memory_limit > 0 && resident_bytes(process) > job.schedule.memory_limit;
}

std::string past_memory_limit(const Job& job) {
  return fmt::format("it needed more than --memory-limit {:.0f}M", job.schedule.memory_limit / 0x1p20);
}

std::string past_share(pid_t process) {
  return fmt::format(
      "it took {:.0f}M of memory, more than its share, and the machine ran short; fewer --jobs leave more for each",
      resident_bytes(process) / 0x1p20);
}

class Supervisor {
 public:
  Supervisor(const JobSource& source, const RunSettings& settings, PathLedger& ledger, SheetSizes& sheets)
      : source_(source),
        settings_(settings),
        ledger_(ledger),
        sheets_(sheets),
        allowance_(read_allowance()),
        cpus_(usable_cpus(allowance_)),
        most_workers_(settings.workers > 0 ? settings.workers : default_workers(cpus_, allowance_)),
        expected_tasks_(source.count) {}

  int run() {
    if (source_.count == 1) start_sole_job();
    const Interrupts interrupts;
    const Watch watch([&](pid_t) { check_memory(); });
    while (Interrupts::received() == 0) {
      retire_jobs();
      hand_out();
      if (jobs_.empty() && retries_.empty() && source_.exhausted()) break;
      if (std::ranges::none_of(jobs_, [&](RunningJob& job) { return job.is_over() && !is_busy(job); })) wait();
    }
    if (Interrupts::received() != 0) return Interrupts::received();
    for (Slot& slot : slots_) slot.process.dismiss();
    finish_shared();
    return Interrupts::received();
  }

 private:
  /// A sole job is loaded here, before the fork, so that all workers share its memory and none repeats the work.
  void start_sole_job() {
    std::optional<Job> job = source_.next();
    if (!job) return;
    // Limits need a worker, and so does a job whose crash must still be in the reports. One picture has nothing to
    // share.
    if (job->schedule.timeout > 0 || job->schedule.memory_limit > 0 || !job->check.reference.empty() ||
        settings_.only_claims || is_sole_picture(*job))
      return retries_.push_back(*job);
    RunningJob& running = jobs_.emplace_back(*job, shared_, settings_.lists_files);
    size_t workers = 0;
    {
      const CrashNotice notice(job->input);
      const MemoryCeiling ceiling(allowance_);
      Outcome plan = prototype_->perform({job}, 1);
      admit(*job, plan);
      expected_tasks_ = plan.shots;
      workers =
          plan.status != Status::Done ? 0 : std::min<size_t>(plan.shots, job->schedule.dry_run ? 1 : most_workers_);
      if (workers > 1 && !job->schedule.resume && !job->schedule.join)
        record_failure(*job, plan, [&] { prototype_->preload(cpus_); });
      for (const auto& [stage, seconds] : take_stage_times()) plan.seconds[stage] += seconds;
      running.accept(Task::plan, std::move(plan));
    }
    while (!running.failed() && slots_.size() < workers) spawn().job = &running;
    prototype_ = std::make_unique<Worker>();
  }

  /// Lets a planned job go on only if its outputs are safe to write.
  void admit(const Job& job, Outcome& plan) {
    if (plan.status != Status::Done) return;
    if (settings_.only_claims) {
      plan.shots = 0;
      return ledger_.claim(job, plan.footprint);
    }
    const bool is_stream = source_.count == 0;
    if (!is_stream && !job.delivery.alone) sheets_.add(job, plan.footprint, true);  // every job would fail alike
    record_failure(job, plan, [&] {
      if (is_stream || job.delivery.alone) sheets_.add(job, plan.footprint, true);
      sheets_.add(job, plan.footprint, false);
      ledger_.admit(job, plan.footprint);
    });
  }

  /// Runs `work`, which may wait for ffmpeg, a pipe or a large file, under the limits of `job`.
  void work_for(const Job& job, double age, const std::function<void()>& work) {
    const double started = seconds_now();
    const Watch watch([&](pid_t child) {
      if (job.schedule.timeout > 0 && age + seconds_now() - started > job.schedule.timeout)
        bad_input("{}", past_timeout(job));
      if (child != 0 && is_past_memory_limit(job, child)) bad_input("{}", past_memory_limit(job));
      check_memory(child);
    });
    work();
    for (RunningJob& other : jobs_) {
      if (&other.job() != &job) other.excuse(seconds_now() - started);
    }
  }

  Slot& spawn() {
    // Cores that would get no worker go to llvmpipe's own threads, and to decoding.
    const size_t sharing = std::clamp<size_t>(std::max(expected_tasks_, slots_.size() + 1), 1, most_workers_);
    return slots_.emplace_back(*prototype_, std::max(1, cpus_ / int(sharing)));
  }

  [[nodiscard]] bool is_busy(const RunningJob& job) const {
    return std::ranges::any_of(slots_, [&](const Slot& slot) { return slot.job == &job && !slot.tasks.empty(); });
  }

  void retire_jobs() {
    for (auto job = jobs_.begin(); job != jobs_.end();) {
      if (!job->is_over() || is_busy(*job)) {
        ++job;
        continue;
      }
      for (Slot& slot : slots_) {
        if (slot.job == &*job) slot.job = nullptr;
      }
      if (!job->is_abandoned()) {
        finished_shots_ += job->shots();
        ++finished_jobs_;
        retire(*job);
      }
      job = jobs_.erase(job);
    }
  }

  void retire(RunningJob& running) {
    const Job& job = running.job();
    // A line of standard input that names a file of its own expects it with the answer.
    const auto is_due = [&](const SharedFiles::File& file) {
      return job.delivery.names_outputs && file.limits.index == job.index &&
             !ledger_.is_awaited(file.gathering.path(), job);
    };
    JobResult result;
    work_for(job, running.age(), [&] { result = running.finish(is_due); });
    ledger_.end(result.job);
    if (Interrupts::received() == 0) settings_.on_result(std::move(result));
  }

  void send(Slot& slot, RunningJob& job, size_t shot) {
    const bool is_new = std::exchange(slot.job, &job) != &job;
    if (is_new) ++slot.jobs_done;
    slot.tasks.push_back(shot);
    send_task(slot.process.socket(),
              {is_new ? std::optional(job.job()) : std::nullopt, shot});  // a failure shows in `wait`
  }

  bool send_shot(Slot& slot, RunningJob& job) {
    const std::optional<size_t> shot = job.take_shot(3 * most_workers_ + 2);
    if (shot) send(slot, job, *shot);
    return shot.has_value();
  }

  /// An idle worker that has nothing left of its own job, or a new one. A job that passed its memory limit on a used
  /// worker gets a fresh one.
  Slot* free_slot(bool fresh) {
    const auto is_free = [](const Slot& slot) {
      return slot.tasks.empty() && (slot.job == nullptr || slot.job->shots_left() == 0);
    };
    const auto found = std::ranges::find_if(slots_, is_free);
    if (found != slots_.end() && !fresh) return &*found;
    if (found != slots_.end()) slots_.erase(found);
    return slots_.size() < most_workers_ ? &spawn() : nullptr;
  }

  void hand_out() {
    std::erase_if(slots_, [](const Slot& slot) { return slot.process.pid() == 0; });
    // A second task in each queue keeps a worker busy while we feed ffmpeg, until the job is nearly done.
    for (const size_t depth : {1, 2}) {
      for (Slot& slot : slots_) {
        if (slot.job != nullptr && slot.tasks.size() < depth &&
            (depth == 1 || slot.job->shots_left() > 2 * slots_.size()))
          send_shot(slot, *slot.job);
      }
    }
    for (;;) {
      const bool is_retry = !retries_.empty();
      if (!is_retry && !waiting_) waiting_ = source_.next();
      const auto longest = std::ranges::max_element(jobs_, {}, &RunningJob::shots_left);
      const bool can_help = longest != jobs_.end() && longest->shots_left() > 0 && !longest->job().schedule.dry_run;
      Slot* slot = is_retry || waiting_ || can_help ? free_slot(is_retry) : nullptr;
      if (slot == nullptr) return;
      if (!is_retry && !waiting_) {
        if (!send_shot(*slot, *longest)) return;
        continue;
      }
      send(*slot, jobs_.emplace_back(is_retry ? retries_.front() : *waiting_, shared_, settings_.lists_files),
           Task::plan);
      is_retry ? retries_.pop_front() : waiting_.reset();
    }
  }

  void wait() {
    std::vector<pollfd> watched;
    for (const Slot& slot : slots_) watched.push_back({slot.process.socket(), POLLIN, 0});
    watched.push_back({waiting_ || source_.exhausted() ? -1 : source_.descriptor, POLLIN, 0});
    poll(watched.data(), watched.size(), jobs_.empty() ? 250 : 10);
    if (Interrupts::received() != 0) return;
    if (watched.back().revents != 0) source_.read();
    size_t index = 0;
    for (Slot& slot : slots_) {
      if (watched[index++].revents != 0 && slot.process.pid() != 0) receive(slot);
      if (!slot.tasks.empty() && slot.job->job().schedule.timeout > 0 &&
          slot.job->age() > slot.job->job().schedule.timeout) {
        stop(slot, {Status::BadInput, past_timeout(slot.job->job())});
      }
    }
    check_memory();
    report_progress();
  }

  void receive(Slot& slot) {
    std::optional<Outcome> outcome = receive_outcome(slot.process.socket());
    if (!outcome) return stop(slot, slot.process.end());
    RunningJob& job = *slot.job;
    const size_t shot = slot.tasks.front();
    slot.tasks.pop_front();
    if (shot == Task::plan) admit(job.job(), *outcome);
    work_for(job.job(), job.age(), [&] { job.accept(shot, std::move(*outcome)); });
  }

  /// Ends the worker, and fails the job that it is busy with. The slot is dropped later, as this may be called from a
  /// wait.
  static void stop(Slot& slot, const Error& reason) {
    if (!slot.tasks.empty()) slot.job->fail_with(reason.status(), reason.what());
    slot.process.end();
    slot.tasks.clear();
    slot.job = nullptr;
  }

  void stop_for_memory(Slot& slot, const std::string& reason) {
    // The memory may be an earlier job's.
    if (!slot.tasks.empty() && slot.jobs_done > 1 && slot.job->done() == 0 && !slot.job->failed()) {
      retries_.push_back(slot.job->job());
      slot.job->abandon();
    }
    stop(slot, {Status::BadInput, reason});
  }

  /// Stops the workers that are past their limit and, if the machine runs short, the largest process. Fails if that is
  /// `child`.
  void check_memory(pid_t child = 0) {
    constexpr double seconds_between_checks = 0.005;
    if (seconds_now() - last_memory_check_ < seconds_between_checks) return;
    last_memory_check_ = seconds_now();
    std::vector<int> processes = {getpid()};
    if (child != 0) processes.push_back(child);
    for (Slot& slot : slots_) {
      if (!slot.tasks.empty() && is_past_memory_limit(slot.job->job(), slot.process.pid())) {
        stop_for_memory(slot, past_memory_limit(slot.job->job()));
      }
      if (slot.process.pid() != 0) processes.push_back(slot.process.pid());
    }
    if (processes.size() == 1 || spare_bytes(allowance_, processes) > 0) return;
    const pid_t largest = *std::ranges::max_element(processes.begin() + 1, processes.end(), {}, resident_bytes);
    if (resident_bytes(largest) < least_share(allowance_)) return;
    if (largest == child) bad_input("{}", past_share(child));
    stop_for_memory(*std::ranges::find(slots_, largest, [](const Slot& slot) { return slot.process.pid(); }),
                    past_share(largest));
  }

  void report_progress() const {
    size_t done = finished_shots_;
    size_t known = finished_shots_;
    size_t planned = finished_jobs_;
    for (const RunningJob& job : jobs_) {
      done += job.done();
      known += job.shots();
      planned += job.is_planned() ? 1 : 0;
    }
    if (planned > 0) settings_.on_progress(done, known * std::max(source_.count, planned) / planned);
  }

  void finish_shared() {
    for (auto& [identity, file] : shared_.files()) {
      JobResult result;
      result.job.input = file.gathering.path();
      result.is_shared_file = true;
      record_failure(result.job, result.outcome, [&, &each = file] {
        work_for(each.limits, 0, [&] {
          if (shared_.write(each)) result.outcome.written.push_back(each.gathering.path());
        });
      });
      if (Interrupts::received() != 0) return;
      result.written = result.outcome.written.size();
      settings_.on_result(std::move(result));
    }
  }

  const JobSource& source_;
  const RunSettings& settings_;
  PathLedger& ledger_;
  SheetSizes& sheets_;
  Allowance allowance_;
  int cpus_;
  size_t most_workers_;
  size_t expected_tasks_;
  std::unique_ptr<Worker> prototype_ = std::make_unique<Worker>();
  SharedFiles shared_;
  std::list<RunningJob> jobs_;
  std::list<Slot> slots_;
  std::deque<Job> retries_;
  std::optional<Job> waiting_;
  size_t finished_shots_ = 0;
  size_t finished_jobs_ = 0;
  double last_memory_check_ = 0;
};

}  // namespace

int run_jobs(const JobSource& source, const RunSettings& settings, PathLedger& ledger, SheetSizes& sheets) {
  return Supervisor(source, settings, ledger, sheets).run();
}

}  // namespace limn
