#pragma once

#include "batch/plan.h"
#include "batch/records.h"
#include "batch/wire.h"
#include "render/renderer.h"

namespace limn {

/// Carries out tasks, keeping the last job's files and the renderer warm.
class Worker {
 public:
  /// Never fails: a failure is in the outcome.
  Outcome perform(const Task& task, int threads);

  /// Fits the camera and decodes the images of the job that has been planned, so that forked copies share the work.
  void preload(int threads);

  /// Closes the device, for a process that is about to end without running destructors.
  void shut_down() { renderer_.shut_down(); }

 private:
  void make_shot(const Plan& plan, size_t index, int threads, Outcome& outcome);
  bool is_needed(const Plan& plan, size_t index, const Plan::Entry& entry, Outcome& outcome);
  Freshness gathered_freshness(const Plan& plan, const Output& output, const Path& path);
  /// Fails unless all that the shards make is there, so that a join that comes too soon writes nothing.
  void check_shards_are_done(const Plan& plan);
  void join_shot(const Plan& plan, size_t shot, Outcome& outcome);

  Assets assets_;
  std::optional<Plan> plan_;
  std::map<Path, Freshness> gathered_;  // each gathered file of the job, as it was before the job began
  Renderer renderer_;
};

}  // namespace limn
