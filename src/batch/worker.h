#pragma once

#include "batch/progress.h"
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
  struct Current {
    Current(const Job& job, Assets& assets) : plan(job, assets), progress(plan) {}

    Plan plan;
    Progress progress;
  };

  void make_shot(size_t shot, int threads, Outcome& outcome);

  Assets assets_;
  std::unique_ptr<Current> current_;
  Renderer renderer_;
};

}  // namespace limn
