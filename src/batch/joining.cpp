#include "batch/joining.h"

#include "batch/pieces.h"

namespace limn {
namespace {

[[noreturn]] void fail_to_join(const Path& missing) {
  bad_input("cannot join: {} is missing or was made with other settings; run its shard again", missing.string());
}

}  // namespace

void check_shards_are_done(const Plan& plan, Progress& progress) {
  for (size_t shot = 0; shot < plan.size(); ++shot) {
    const Plan::Entry entry = plan.entry(shot);
    for (size_t index = 0; index < plan.outputs().size(); ++index) {
      const Output& output = plan.outputs()[index];
      const Path path = output.pattern.expand(entry.parts);
      if (!output.gathers()) {
        // A file that was copied from another machine may have lost its record.
        std::error_code ignored;
        const bool is_there = has_record(path) ? progress.of_file(output, entry) != Freshness::Stale
                                               : std::filesystem::exists(path, ignored);
        if (!is_there) fail_to_join(path);
      } else if (!output.to_stdout && progress.of_file(output, entry) == Freshness::Stale &&
                 progress.of_part(index, entry) == Freshness::Stale) {
        fail_to_join(part_path(plan, index, entry));
      }
    }
  }
}

void join_shot(const Plan& plan, Progress& progress, size_t shot, Outcome& outcome) {
  const Plan::Entry entry = plan.entry(shot);
  for (size_t index = 0; index < plan.outputs().size(); ++index) {
    const Output& output = plan.outputs()[index];
    const Path path = output.pattern.expand(entry.parts);
    if (!output.gathers() || output.to_stdout) continue;
    if (const Freshness freshness = progress.of_file(output, entry); freshness != Freshness::Stale) {
      note_skipped(path, freshness, outcome);
      continue;
    }
    if (plan.job().schedule.dry_run) {
      outcome.written.push_back(path);
      continue;
    }
    std::optional<Piece> part = read_part(part_path(plan, index, entry), plan.recipe(output, &entry));
    if (!part) fail_to_join(part_path(plan, index, entry));
    outcome.shows_nothing |= part->shows_nothing;
    outcome.pieces.push_back(restored(std::move(*part)));
  }
}

}  // namespace limn
