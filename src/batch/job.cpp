#include "batch/job.h"

namespace limn {

void record_failure(const Job& job, Outcome& outcome, const std::function<void()>& work) {
  try {
    return work();
  } catch (const Error& error) {
    outcome.status = error.status();
    outcome.error = error.what();
  } catch (const std::bad_alloc&) {
    outcome.status = Status::BadInput;
    outcome.error = "it needs more memory than this machine has to spare";
  } catch (const std::exception& error) {
    outcome.status = Status::BadInput;
    outcome.error = error.what();
  }
  const bool named = outcome.error.starts_with(job.input) ||
                     outcome.error.substr(0, outcome.error.find(": ")).ends_with(Path(job.input).filename().string());
  if (!named) outcome.error = fmt::format("{}: {}", job.input, outcome.error);
}

}  // namespace limn
