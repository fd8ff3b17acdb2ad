#pragma once

#include "batch/plan.h"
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
  void make_shot(Plan& plan, size_t index, int threads, Outcome& outcome);
  bool is_needed(const Plan& plan, size_t index, const Plan::Entry& entry, Outcome& outcome);

  Assets assets_;
  std::optional<Plan> plan_;
  std::map<Path, bool> finished_;  // whether each gathered file of the job was right before it began
  Renderer renderer_;
};

}  // namespace limn
