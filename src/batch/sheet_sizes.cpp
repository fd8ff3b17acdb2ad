#include "batch/sheet_sizes.h"

#include "output/sheet.h"

namespace limn {
namespace {

uint64_t settings_of(const Job& job) {
  Hash hash = Hash().add(is_model_file(job.input)).add_text(job.subject.stage).add_text(job.subject.frames);
  for (const auto* list : {&job.delivery.outputs, &job.subject.variants, &job.subject.sizes}) {
    for (const std::string& text : *list) hash.add_text(text);
  }
  for (const Override& change : job.subject.overrides) hash.add_text(change.pointer).add_text(change.json);
  return hash.value();
}

/// Whether any other model with the same settings makes as many pictures.
bool is_typical(const Job& job) {
  const auto plays_clips = [](const Override& change) { return change.pointer.starts_with("/animation"); };
  return is_model_file(job.input) && std::ranges::count(job.subject.variants, "all") == 0 &&
         std::ranges::none_of(job.subject.overrides, plays_clips);
}

}  // namespace

void SheetSizes::expect(const Job& job) { ++waiting_[settings_of(job)]; }

void SheetSizes::add(const Job& job, const Footprint& footprint, bool spans_jobs) {
  if (std::ranges::count(footprint.uses, Pass::Sheet, &FileUse::pass) == 0) return;
  if (spans_jobs && !counted_.insert(job.index).second) return;  // it is being run again
  const auto alike = waiting_.find(settings_of(job));
  const size_t to_come = spans_jobs && alike != waiting_.end() ? --alike->second : 0;
  for (const FileUse& use : footprint.uses) {
    if (use.pass != Pass::Sheet || use.spans_jobs != spans_jobs) continue;
    const Pattern pattern(use.pattern);
    std::map<Path, Sheet> own;
    for (const Footprint::Run& run : footprint.runs) {
      Sheet& sheet = own[pattern.expand(run.parts)];
      sheet = {sheet.cells + footprint.frames.size(), glm::max(sheet.largest, run.size)};
    }
    for (const auto& entry : own) {
      Sheet sheet = entry.second;
      if (spans_jobs) {
        Sheet& all = shared_[identity_of(entry.first)];
        all = {all.cells + sheet.cells, glm::max(all.largest, sheet.largest)};
        const size_t least_each = is_typical(job) ? sheet.cells : size_t(pattern.is_fixed());
        sheet = {all.cells + to_come * least_each, all.largest};
      }
      within(entry.first, [&] {
        check_size(use.format,
                   sheet_size(sheet.cells, sheet.largest, job.delivery.sheet_columns, job.delivery.sheet_labels));
      });
    }
  }
}

}  // namespace limn
