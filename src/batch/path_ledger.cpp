#include "batch/path_ledger.h"

#include <sys/stat.h>

#include "batch/records.h"
#include "load/named_files.h"

namespace limn {
namespace {

uint64_t key_of(const Path& identity) { return Hash().add_text(identity.native()).value(); }

/// Whether the job reads nothing outside its model's folder.
bool stays_in_its_folder(const Job& job) {
  const auto may_name_a_file = [](const Override& change) { return change.json.find('"') != std::string::npos; };
  return is_model_file(job.input) && job.subject.stage.empty() && job.subject.asset_roots.empty() &&
         std::ranges::none_of(job.subject.overrides, [&](const Override& change) {
           return change.origin == "--set" && may_name_a_file(change);
         });
}

}  // namespace

PathLedger::Place PathLedger::locate(const Path& path) {
  struct stat status {};
  const auto [folder, is_new] = folders_.try_emplace(path.parent_path());
  if (is_new) {
    folder->second.identity = identity_of(path.parent_path());
    folder->second.exists = stat(folder->second.identity.c_str(), &status) == 0;
  }
  Place place{folder->second.identity / path.filename()};
  bool is_there = folder->second.exists && lstat(place.identity.c_str(), &status) == 0;
  if (is_there && S_ISLNK(status.st_mode)) {
    place.identity = identity_of(place.identity);
    is_there = stat(place.identity.c_str(), &status) == 0;
  }
  place.key = key_of(place.identity);
  place.exists = is_there && S_ISREG(status.st_mode);
  return place;
}

std::string PathLedger::input_of(size_t job) const {
  const auto found = accounts_.find(job);
  return found != accounts_.end() ? found->second.input : (job == the_run ? "a report" : "another job");
}

void PathLedger::add_input(const Path& path) { add_reader(path, the_run); }

void PathLedger::add_output(const Path& path, Access access) {
  std::error_code ignored;
  if (path.empty() || descriptor_named(path) || std::filesystem::is_other(path, ignored)) return;
  const Place place = locate(path);
  check_replacement(path, place, access);
  const auto use = uint32_t(writers_.size());
  add_writer(path, place.key, {}, {.use = use, .is_admitted = true});
}

void PathLedger::add_reader(const Path& path, size_t job) {
  if (path.empty()) return;
  const Key key = locate(path).key;
  // A job that has yet to be admitted will be the one that is refused.
  const auto writer = writers_.find(key);
  if (writer != writers_.end() && writer->second.is_admitted) {
    bad_input("its input {} is also an output, for {}; choose another name for that", path.string(),
              input_of(writer->second.job));
  }
  readers_[key] = {job};
}

void PathLedger::add_writer(const Path& path, Key key, const FileUse& use, const Writer& writer) {
  const auto [entry, is_new] = writers_.try_emplace(key, writer);
  Writer& other = entry->second;
  if (!is_new && other.job != writer.job && !(other.is_shared && writer.is_shared)) {
    const bool is_of_jobs = other.job != the_run && writer.job != the_run;
    if (!is_of_jobs) bad_input("two outputs would be written to {}", path.string());
    bad_input("{} and {} would both be written to {}; {}", input_of(other.job), input_of(writer.job), path.string(),
              Pattern(use.pattern).has(Pattern::Slot::Name)
                  ? "render them apart, or give their common folder as the input"
                  : "put {name} in the output");
  }
  if (!is_new && other.job == writer.job) {
    // A video's frames must follow each other, as only one encoder runs for each output.
    const bool continues = use.gathers && (!use.is_video || other.run + 1 == writer.run);
    if (other.use != writer.use || !continues) {
      bad_input("two outputs would be written to {}{}", path.string(),
                other.use == writer.use ? "; put {view}, {variant}, {size} or #### in the name" : "");
    }
  }
  other = writer;
  if (writer.is_shared) sharers_[key].insert(writer.job);
  if (writer.job != the_run) accounts_[writer.job].writes.push_back(key);
}

void PathLedger::search_inputs(const Place& place) {
  // A model may name a file that it is not allowed to read. That matters only for a file that limn cannot make again.
  const bool is_ours = unsearched_.empty() || has_record(place.identity);
  std::vector<Path> folders;
  for (Path folder = place.identity; is_ours && folder.has_relative_path();)
    folders.push_back(folder = folder.parent_path());
  for (auto each = unsearched_.begin(); !is_ours && each != unsearched_.end(); ++each) folders.push_back(each->first);

  NameScan scan;
  for (const Path& folder : folders) {
    const auto waiting = unsearched_.extract(folder);
    for (const size_t index : waiting ? waiting.mapped() : std::set<size_t>()) {
      const Job job = std::exchange(accounts_[index].unsearched, std::nullopt).value_or(Job());
      const AssetPolicy policy{{job.subject.asset_roots.begin(), job.subject.asset_roots.end()}, true};
      scan.add_input(job.input, policy);
      scan.add_input(job.subject.stage, policy);
      const Path scene = is_model_file(job.input) ? job.subject.stage : job.input;
      for (const Override& change : job.subject.overrides) scan.add_override(change, scene.parent_path(), policy);
      for (const Path& file : std::exchange(scan.files, {})) readers_[key_of(file)] = {index};
      for (const Path& file : std::exchange(scan.camera_pictures, {}))
        readers_.try_emplace(key_of(file), Reader{index, true});
    }
  }
}

void PathLedger::check_replacement(const Path& path, const Place& place, Access access) {
  if (place.exists) search_inputs(place);
  const auto is_foreign = [&] { return place.exists && !is_made_by_limn(place.identity); };
  if (const auto found = readers_.find(place.key); found != readers_.end()) {
    const Reader& reader = found->second;
    const bool may_be_made = reader.only_describes || (reader.job != the_run && !accounts_.contains(reader.job));
    if (!may_be_made || is_foreign()) {
      bad_input("the output {} is also an input{}; choose another name for it", path.string(),
                reader.job == the_run ? "" : ", of " + input_of(reader.job));
    }
  }
  if (access == Access::WriteOwn && is_foreign()) {
    bad_input("{} exists and limn did not make it; move it away, or choose the output's name yourself", path.string());
  }
}

void PathLedger::drop_writes(size_t job) {
  for (const Key key : std::exchange(accounts_[job].writes, {})) {
    const auto writer = writers_.find(key);
    if (writer == writers_.end()) continue;
    if (!writer->second.is_shared) {
      writers_.erase(writer);
      continue;
    }
    sharers_[key].erase(job);
    if (writer->second.job == job) writer->second.job = other_jobs;
  }
}

void PathLedger::announce(const Job& job, const std::vector<FileUse>& uses) {
  if (is_stream_) folders_.clear();
  accounts_[job.index] = {job.input, {}, job};
  unsearched_[stays_in_its_folder(job) ? locate(job.input).identity.parent_path() : "/"].insert(job.index);
  Footprint known{.inputs = {job.input, job.subject.stage},
                  .uses = uses,
                  .runs = {{{job.name, "", "", "", 0, job.extension()}}},
                  .frames = {0}};
  std::erase_if(known.uses, [](const FileUse& use) { return !Pattern(use.pattern).is_fixed(); });
  enter(job, known, false);
}

void PathLedger::claim(const Job& job, const Footprint& footprint) { enter(job, footprint, false); }

void PathLedger::admit(const Job& job, const Footprint& footprint) {
  folders_.clear();  // the run has made some of them since
  try {
    enter(job, footprint, true);
  } catch (const Error&) {
    drop_writes(job.index);  // it will write nothing, and must not stand in the way of others
    throw;
  }
}

void PathLedger::enter(const Job& job, const Footprint& footprint, bool admits) {
  drop_writes(job.index);
  for (const std::string& input : footprint.inputs) add_reader(input, job.index);
  add_reader(job.check.compare.ignore, job.index);
  const auto each_path = [&](bool is_read, const auto& visit) {
    for (uint32_t index = 0; index < footprint.uses.size(); ++index) {
      const FileUse& use = footprint.uses[index];
      if ((use.access == Access::Read) != is_read) continue;
      const Pattern pattern(use.pattern);
      for (uint32_t run = 0; run < footprint.runs.size(); ++run) {
        NameParts parts = footprint.runs[run].parts;
        for (size_t frame = 0; frame < (use.gathers ? 1 : footprint.frames.size()); ++frame) {
          parts.frame = footprint.frames[frame];
          const bool is_ours =
              use.gathers || (run * footprint.frames.size() + frame) % footprint.step == footprint.first;
          visit(pattern.expand(parts), use, Writer{job.index, index, run, use.spans_jobs, admits}, is_ours);
        }
      }
    }
  };
  each_path(true, [&](const Path& path, const FileUse&, const Writer&, bool) { add_reader(path, job.index); });
  each_path(false, [&](const Path& path, const FileUse& use, const Writer& writer, bool is_ours) {
    const Place place = locate(path);
    add_writer(path, place.key, use, writer);
    if (admits && is_ours) check_replacement(path, place, use.access);
  });
}

void PathLedger::end(const Job& job) {
  if (!is_stream_) return;
  drop_writes(job.index);
  accounts_.erase(job.index);
  std::erase_if(unsearched_, [&](auto& entry) { return entry.second.contains(job.index) && entry.second.size() == 1; });
  for (auto& [folder, jobs] : unsearched_) jobs.erase(job.index);
}

bool PathLedger::is_awaited(const Path& path, const Job& job) const {
  const auto found = sharers_.find(key_of(identity_of(path)));
  return found != sharers_.end() && found->second.size() > found->second.count(job.index);
}

}  // namespace limn
