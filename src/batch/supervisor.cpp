#include "batch/supervisor.h"

#include <poll.h>

#include <deque>

#include "base/stopwatch.h"
#include "batch/machine.h"
#include "batch/signals.h"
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

class Supervisor {
 public:
  Supervisor(const JobSource& source, const RunSettings& settings)
      : source_(source),
        settings_(settings),
        allowance_(read_allowance()),
        cpus_(usable_cpus(allowance_)),
        most_workers_(settings.workers > 0 ? settings.workers : default_workers(cpus_, allowance_)),
        expected_tasks_(source.count) {}

  int run() {
    if (source_.count == 1) start_sole_job();
    const Interrupts interrupts;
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
    if (job->timeout > 0 || job->memory_limit > 0) return retries_.push_back(*job);
    RunningJob& running = jobs_.emplace_back(*job, shared_, settings_.lists_files);
    size_t workers = 0;
    {
      const CrashNotice notice(job->input);
      Outcome plan = prototype_->perform({job}, 1);
      expected_tasks_ = plan.shots;
      workers = std::min<size_t>(plan.shots, job->dry_run ? 1 : most_workers_);
      if (workers > 1 && !job->resume && !job->join) record_failure(*job, plan, [&] { prototype_->preload(cpus_); });
      for (const auto& [stage, seconds] : take_stage_times()) plan.seconds[stage] += seconds;
      running.accept(Task::plan, std::move(plan));
    }
    while (!running.failed() && slots_.size() < workers) spawn().job = &running;
    prototype_ = std::make_unique<Worker>();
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
        settings_.on_result(job->finish());
      }
      job = jobs_.erase(job);
    }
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
      const bool can_help = longest != jobs_.end() && longest->shots_left() > 0 && !longest->job().dry_run;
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
    const bool has_limits = std::ranges::any_of(
        jobs_, [](const RunningJob& job) { return job.job().timeout > 0 || job.job().memory_limit > 0; });
    poll(watched.data(), watched.size(), has_limits ? 10 : 250);
    if (Interrupts::received() != 0) return;
    if (watched.back().revents != 0) source_.read();
    size_t index = 0;
    std::erase_if(slots_, [&](Slot& slot) {
      return (watched[index++].revents != 0 && !receive(slot)) || !is_within_limits(slot);
    });
    report_progress();
  }

  /// Returns false if the worker has died.
  bool receive(Slot& slot) {
    std::optional<Outcome> outcome = receive_outcome(slot.process.socket());
    if (outcome) {
      slot.job->accept(slot.tasks.front(), std::move(*outcome));
      slot.tasks.pop_front();
    } else if (!slot.tasks.empty()) {
      slot.job->fail_with(Status::BadInput, "its worker " + slot.process.end());
    }
    return outcome.has_value();
  }

  bool is_within_limits(Slot& slot) {
    if (slot.tasks.empty()) return true;
    const Job& job = slot.job->job();
    if (job.timeout > 0 && slot.job->age() > job.timeout) {
      slot.job->fail_with(Status::BadInput, fmt::format("it took longer than --timeout {:g}", job.timeout));
      return false;
    }
    if (job.memory_limit <= 0 || resident_bytes(slot.process.pid()) <= job.memory_limit) return true;
    if (slot.jobs_done > 1 && slot.job->done() == 0 && !slot.job->failed()) {  // the memory may be an earlier job's
      retries_.push_back(job);
      slot.job->abandon();
    }
    slot.job->fail_with(Status::BadInput,
                        fmt::format("it needed more than --memory-limit {:.0f}M", job.memory_limit / 0x1p20));
    return false;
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
    for (auto& [path, gathering] : shared_) {
      JobResult result;
      result.job.input = path;
      result.is_shared_file = true;
      record_failure(result.job, result.outcome, [&, &each = gathering] {
        if (each.finish()) result.outcome.written.push_back(each.path());
      });
      result.written = result.outcome.written.size();
      settings_.on_result(std::move(result));
    }
  }

  const JobSource& source_;
  const RunSettings& settings_;
  Allowance allowance_;
  int cpus_;
  size_t most_workers_;
  size_t expected_tasks_;
  std::unique_ptr<Worker> prototype_ = std::make_unique<Worker>();
  SharedGatherings shared_;
  std::list<RunningJob> jobs_;
  std::list<Slot> slots_;
  std::deque<Job> retries_;
  std::optional<Job> waiting_;
  size_t finished_shots_ = 0;
  size_t finished_jobs_ = 0;
};

}  // namespace

int run_jobs(const JobSource& source, const RunSettings& settings) { return Supervisor(source, settings).run(); }

}  // namespace limn
