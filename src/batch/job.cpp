#include "batch/job.h"

namespace limn {

void record_failure(const Job& job, Outcome& outcome, const std::function<void()>& work) {
  try {
    return work();
  } catch (const std::exception& exception) {
    const Error error = as_error(exception);
    outcome.status = error.status();
    outcome.error = error.what();
  }
  const bool named = outcome.error.starts_with(job.input) ||
                     outcome.error.substr(0, outcome.error.find(": ")).ends_with(Path(job.input).filename().string());
  if (!named) outcome.error = fmt::format("{}: {}", job.input, outcome.error);
}

}  // namespace limn
