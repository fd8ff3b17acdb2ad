#include "batch/job_list.h"

#include "base/text.h"
#include "batch/plan.h"
#include "load/zipped_model.h"

namespace limn {
namespace {

namespace fs = std::filesystem;

std::vector<Path> files_under(const Path& folder) {
  std::vector<Path> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    // Such as .git, and the ._ twins that macOS leaves.
    const bool hidden = entry->path().filename().native().starts_with('.');
    if (hidden) entry.disable_recursion_pending();
    std::error_code ignored;
    if (!hidden && !entry->is_directory(ignored)) files.push_back(entry->path());
  }
  if (error) bad_input("{}: cannot search the folder: {}", folder.string(), error.message());
  std::ranges::sort(files);
  return files;
}

std::vector<Path> models_under(const Path& folder, const Warn& warn) {
  std::vector<Path> models;
  for (const Path& file : files_under(folder)) {
    if (const auto advice = conversion_advice(file)) warn(fmt::format("{} is left out: {}", file.string(), *advice));
    if (is_model_file(file) && (extension_of(file) != ".zip" || may_hold_a_model(file))) models.push_back(file);
  }
  if (models.empty()) bad_input("{}: the folder holds no models that limn reads", folder.string());
  return models;
}

/// Where two files of a folder differ only in their extensions, and the outputs would not, each name keeps its own.
void tell_twins_apart(std::span<Job> jobs) {
  const std::vector<std::string>& outputs = jobs[0].delivery.outputs;
  const auto has_extension = [](const std::string& output) {
    return lower_case(output).find("{ext}") != std::string::npos;
  };
  if (!outputs.empty() && std::ranges::all_of(outputs, has_extension)) return;
  std::map<std::string, int> uses;
  for (const Job& job : jobs) ++uses[job.name];
  for (Job& job : jobs) {
    if (uses[job.name] > 1) job.name += Path(job.input).extension().string();
  }
}

/// Whether the job is one picture, as far as can be told without reading anything.
bool is_plainly_one_picture(const Job& job) {
  const auto multiplies = [](const Override& change) {
    return change.origin.starts_with("--set") || change.pointer.starts_with("/turntable") ||
           change.pointer.starts_with("/animation") || change.pointer == "/views" || change.pointer == "/cameraFile";
  };
  return is_model_file(job.input) && job.subject.stage.empty() && job.subject.variants.empty() &&
         job.subject.sizes.size() <= 1 && std::ranges::none_of(job.subject.overrides, multiplies);
}

/// As far as they are known before the job is loaded.
std::vector<FileUse> expected_uses(const Job& job) {
  if (!job.problem.empty()) return {};
  std::vector<Output> outputs(job.delivery.outputs.begin(), job.delivery.outputs.end());
  // {view} stands for whatever else the default name may need.
  if (outputs.empty()) outputs.emplace_back(is_plainly_one_picture(job) ? "{name}.png" : "{name}{view}.png");
  try {
    return file_uses(job, outputs);
  } catch (const Error&) {
    return {};  // planning it will say so
  }
}

/// One use of one job, up to its first placeholder that only loading can fill.
struct Prefix {
  std::string start;
  std::string pattern;
  size_t job = 0;
  bool is_fixed = false;
  bool is_written = false;
};

std::vector<Prefix> sorted_prefixes(const std::vector<Job>& jobs) {
  std::vector<Prefix> prefixes;
  std::map<Path, Path> folders;
  for (const Job& job : jobs) {
    for (const FileUse& use : expected_uses(job)) {
      if (use.spans_jobs) continue;
      const Pattern pattern(use.pattern);
      const Path start = pattern.start({job.name, "", "", "", 0, job.extension()});
      Path& folder = folders[start.parent_path()];
      if (folder.empty()) folder = identity_of(start.parent_path());
      prefixes.push_back(
          {folder / start.filename(), use.pattern, job.index, pattern.is_fixed(), use.access != Access::Read});
    }
  }
  std::ranges::stable_sort(prefixes, {}, &Prefix::start);
  return prefixes;
}

}  // namespace

std::vector<Job> expand_inputs(const Job& settings, const std::vector<std::string>& inputs, const Warn& warn) {
  std::vector<Job> jobs;
  for (const std::string& input : inputs) {
    std::error_code ignored;
    const bool is_folder = fs::is_directory(input, ignored);
    const size_t first = jobs.size();
    for (const Path& file : is_folder ? models_under(input, warn) : std::vector<Path>{input}) {
      Job& job = jobs.emplace_back(settings);
      job.input = file;
      job.name = is_folder ? file.lexically_relative(input).replace_extension() : file.stem();
      if (job.name != file.stem()) job.label = job.name;
    }
    tell_twins_apart(std::span(jobs).subspan(first));
  }
  return jobs;
}

bool is_sole_picture(const Job& job) {
  const Schedule& schedule = job.schedule;
  const bool may_draw_nothing = schedule.dry_run || schedule.resume || schedule.join;
  return job.delivery.alone && job.problem.empty() && !may_draw_nothing && is_plainly_one_picture(job);
}

void arrange(std::vector<Job>& jobs) {
  for (size_t index = 0; index < jobs.size(); ++index) {
    Job& job = jobs[index];
    job.index = index;
    job.delivery.alone = jobs.size() == 1;
    // With many jobs for each shard, dealing out whole ones is even enough, and no shard loads another's.
    constexpr size_t many = 8;
    job.schedule.splits_shots =
        jobs.size() < many * job.schedule.shards && job.problem.empty() && !is_plainly_one_picture(job);
  }
}

bool falls_to_this_shard(const Job& job) {
  return job.schedule.shards == 0 || job.schedule.splits_shots ||
         int(job.index % job.schedule.shards) == job.schedule.shard;
}

void announce(const Job& job, PathLedger& ledger) { ledger.announce(job, expected_uses(job)); }

std::vector<Job> find_suspects(const std::vector<Job>& jobs) {
  // Whatever this misses is still refused when its job starts. Only shards cannot see each other's jobs then.
  constexpr size_t most_neighbours = 64;
  const size_t most_suspects = !jobs.empty() && jobs[0].schedule.shards > 0 ? SIZE_MAX : 256;
  const std::vector<Prefix> prefixes = sorted_prefixes(jobs);
  std::set<size_t> suspects;
  for (size_t i = 0; i < prefixes.size() && suspects.size() < most_suspects; ++i) {
    const Prefix& open = prefixes[i];
    for (size_t j = i + 1; !open.is_fixed && j < std::min(prefixes.size(), i + most_neighbours); ++j) {
      const Prefix& other = prefixes[j];
      if (!other.start.starts_with(open.start)) break;
      const bool differ_in_name = jobs[other.job].delivery.outputs == jobs[open.job].delivery.outputs &&
                                  jobs[other.job].name != jobs[open.job].name &&
                                  open.pattern.find("{name}") != std::string::npos;
      const bool may_meet =
          extension_of(other.pattern) == extension_of(open.pattern) && (open.is_written || other.is_written);
      if (other.job != open.job && may_meet && !differ_in_name) suspects.insert({open.job, other.job});
    }
  }
  std::vector<Job> found;
  found.reserve(suspects.size());
  for (const size_t index : suspects) found.push_back(jobs[index]);
  return found;
}

}  // namespace limn
