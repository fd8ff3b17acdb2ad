#include "batch/progress.h"

#include "batch/gathering.h"
#include "batch/pieces.h"

namespace limn {

Freshness Progress::of_file(const Output& output, const Plan::Entry& entry) {
  const Path path = output.pattern.expand(entry.parts);
  if (!output.gathers()) return freshness_of(path, plan_.recipe(output, &entry));
  if (!plan_.job().delivery.alone && output.spans_jobs()) return Freshness::Stale;
  const auto [known, is_new] = gathered_.try_emplace(path, Freshness::Fresh);
  if (!is_new) return known->second;
  for (const Path& file : gathered_files(output, path)) {
    if (known->second != Freshness::Stale) known->second = freshness_of(file, plan_.recipe(output, nullptr));
  }
  return known->second;
}

Freshness Progress::of_part(size_t output, const Plan::Entry& entry) const {
  const std::optional<Piece> part =
      read_part(part_path(plan_, output, entry), plan_.recipe(plan_.outputs()[output], &entry));
  if (!part) return Freshness::Stale;
  return part->shows_nothing ? Freshness::FreshButBlank : Freshness::Fresh;
}

void note_skipped(const Path& path, Freshness freshness, Outcome& outcome) {
  outcome.skipped.push_back(path);
  outcome.shows_nothing |= freshness == Freshness::FreshButBlank;
}

}  // namespace limn
