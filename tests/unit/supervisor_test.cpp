#include <unistd.h>

#include <csignal>
#include <deque>
#include <fstream>

#include "batch/job_list.h"
#include "batch/supervisor.h"
#include "batch/worker_process.h"
#include "properties.h"

namespace limn {
namespace {

/// Runs dry jobs, which need workers but no GL.
class Supervising : public testing::Test {
 protected:
  void SetUp() override { std::filesystem::create_directories(folder_); }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  Job job_of(const std::string& name, const std::string& scene) {
    Job job;
    job.input = folder_ / (name + ".json");
    job.name = name;
    job.delivery.outputs = {folder_ / "{name}#.png"};
    job.schedule.dry_run = true;
    std::ofstream(job.input) << scene;
    return job;
  }

  static std::map<std::string, Outcome> run(std::deque<Job> jobs, int workers) {
    PathLedger ledger;
    for (size_t index = 0; index < jobs.size(); ++index) {
      jobs[index].index = index;
      announce(jobs[index], ledger);
    }
    const auto next = [&]() -> std::optional<Job> {
      if (jobs.empty()) return std::nullopt;
      Job job = jobs.front();
      jobs.pop_front();
      return job;
    };
    std::map<std::string, Outcome> outcomes;
    const RunSettings settings{
        .workers = workers,
        .on_result = [&](const JobResult& result) { outcomes[result.job.name] = result.outcome; },
        .on_progress = [](size_t, size_t) {}};
    SheetSizes sheets;
    run_jobs({.next = next, .exhausted = [&] { return jobs.empty(); }, .read = {}, .count = jobs.size()}, settings,
             ledger, sheets);
    return outcomes;
  }

  const Path folder_ = std::filesystem::temp_directory_path() / fmt::format("limn-test-{}", getpid());
};

TEST_F(Supervising, ListsEachShotOnceAndInOrderWithAnyNumberOfWorkers) {
  std::vector<std::string> expected;
  expected.reserve(50);
  for (int frame = 0; frame < 50; ++frame) expected.push_back(folder_ / fmt::format("a{}.png", frame));
  for (const int workers : {1, 3}) {
    EXPECT_EQ(run({job_of("a", R"({"turntable": 50})"), job_of("b", "{}")}, workers)["a"].written, expected);
  }
}

TEST_F(Supervising, AJobThatFailsEndsAlone) {
  auto outcomes = run({job_of("a", "{}"), job_of("b", "{"), job_of("c", "{}")}, 1);
  EXPECT_EQ(outcomes["b"].status, Status::BadInput);
  EXPECT_EQ(outcomes["a"].written.size() + outcomes["c"].written.size(), 2U);
}

TEST_F(Supervising, StopsAJobAtItsTimeoutAndGoesOn) {
  Job endless = job_of("a", R"({"turntable": 1000000})");
  endless.schedule.timeout = 1e-3;
  auto outcomes = run({endless, job_of("b", "{}")}, 1);
  EXPECT_NE(outcomes["a"].error.find("--timeout"), std::string::npos);
  EXPECT_EQ(outcomes["b"].status, Status::Done);
}

TEST_F(Supervising, PutsOutcomesBackInOrder) {
  holds([] {
    SharedFiles shared;
    RunningJob running(Job(), shared, true);
    Outcome plan;
    plan.shots = any_int(1, 20);
    running.accept(Task::plan, plan);
    std::vector<std::string> names;
    std::vector<size_t> order;
    while (const std::optional<size_t> shot = running.take_shot(20)) {
      names.push_back(std::to_string(*shot));
      order.insert(order.begin() + any_int(0, int(order.size())), *shot);
    }
    for (const size_t shot : order) {
      RC_ASSERT(!running.is_over());
      Outcome outcome;
      outcome.written = {names[shot]};
      running.accept(shot, outcome);
    }
    RC_ASSERT(running.is_over());
    RC_ASSERT(running.finish({}).outcome.written == names);
  });
}

TEST(Faults, ACrashIsLimnsOwnAndAKillIsNot) {
  for (const auto& [number, status] : {std::pair{SIGABRT, Status::Bug}, {SIGKILL, Status::BadInput}}) {
    Worker worker;
    WorkerProcess process(worker, 1);
    kill(process.pid(), number);
    EXPECT_FALSE(receive_outcome(process.socket()));
    EXPECT_EQ(process.end().status(), status);
  }
}

TEST(Faults, OnlyWhatLimnForesawIsBadInput) {
  const auto status_of = [](const std::function<void()>& work) {
    Outcome outcome;
    record_failure(Job(), outcome, [&] { within("a place", work); });
    return outcome.status;
  };
  EXPECT_EQ(status_of([] { bad_input("wrong"); }), Status::BadInput);
  EXPECT_EQ(status_of([] { throw std::bad_alloc(); }), Status::BadInput);
  EXPECT_EQ(status_of([] { expect(false, "never"); }), Status::Bug);
  EXPECT_EQ(status_of([] { (void)std::string().at(1); }), Status::Bug);
}

}  // namespace
}  // namespace limn
