#include "batch/shared_files.h"

#include "batch/pieces.h"

namespace limn {

void SharedFiles::add(const Job& job, Piece piece) {
  const Path identity = identity_of(piece.path);
  if (!files_.contains(identity)) files_.emplace(identity, File{Gathering(job, piece), job});
  File& file = files_.at(identity);
  file.is_written = false;
  file.gathering.add(job.index, std::move(piece));
}

void SharedFiles::note_failure(const Job& job, bool was_loaded) {
  for (auto& [identity, file] : files_) file.gathering.forget(job.index);
  std::vector<Path> patterns;
  for (const Output& output : std::vector<Output>(job.delivery.outputs.begin(), job.delivery.outputs.end())) {
    if (output.spans_jobs()) patterns.push_back(identity_of(output.pattern.text()));
  }
  if (!job.problem.empty()) patterns = {Path()};
  for (const Path& pattern : patterns) {
    Gap& gap = gaps_[pattern];
    if (gap.jobs++ == 0) gap.first = job.input;
    gap.awaits_shard |= job.schedule.join && was_loaded;
  }
}

bool SharedFiles::write(File& file) {
  if (file.is_written) return false;
  const std::string& path = file.gathering.path();
  Gap gap = gaps_[identity_of(file.gathering.pattern().text())];
  if (gap.jobs == 0 && !file.limits.delivery.names_outputs) gap = gaps_[Path()];
  const std::string lacking = gap.first + (gap.jobs > 1 ? fmt::format(" and {} more", gap.jobs - 1) : "");
  if (gap.awaits_shard) bad_input("not written, as it would lack {}; its parts are kept", lacking);
  std::error_code ignored;
  if (gap.jobs > 0 && !file.is_ours && std::filesystem::exists(path, ignored)) {
    bad_input("left as it was, as the new one would lack {}; delete it first to accept that", lacking);
  }
  if (!file.gathering.finish()) return false;
  if (file.limits.schedule.join && gap.jobs == 0) remove_parts(path);
  return file.is_written = file.is_ours = true;
}

}  // namespace limn
