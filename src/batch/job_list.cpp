#include "batch/job_list.h"

#include "batch/plan.h"

namespace limn {
namespace {

namespace fs = std::filesystem;

std::vector<Path> models_under(const Path& folder) {
  std::vector<Path> models;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    // Such as .git, and the ._ twins that macOS leaves.
    const bool hidden = entry->path().filename().native().starts_with('.');
    if (hidden) entry.disable_recursion_pending();
    std::error_code ignored;
    if (!hidden && is_model_file(entry->path()) && !entry->is_directory(ignored)) models.push_back(entry->path());
  }
  if (error) bad_input("{}: cannot search the folder: {}", folder.string(), error.message());
  if (models.empty()) bad_input("{}: the folder holds no models", folder.string());
  std::ranges::sort(models);
  return models;
}

/// Before the scenes are loaded, only the names are known. Each job checks its own outputs in full.
void check_collisions(const std::vector<Job>& jobs) {
  struct Claim {
    const Job* job;
    bool shared;
  };
  std::map<Path, Claim> claims;
  for (const Job& job : jobs) {
    if (!job.problem.empty()) continue;
    for (const std::string& argument : job.outputs.empty() ? std::vector<std::string>{"{name}.png"} : job.outputs) {
      const Output output(argument);
      const std::string first_frame = job.frames.substr(0, job.frames.find_first_not_of("0123456789"));
      const NameParts parts{job.name, "view", job.variants.empty() ? "" : job.variants[0],
                            job.sizes.empty() ? "" : job.sizes[0],
                            std::atoi(first_frame.c_str())};  // NOLINT(cert-err34-c)
      const Path path = output.pattern.expand(parts);
      const auto [claim, is_new] =
          claims.try_emplace(fs::absolute(path).lexically_normal(), Claim{&job, output.spans_jobs()});
      if (is_new || claim->second.job == &job || (claim->second.shared && output.spans_jobs())) continue;
      bad_input("{} and {} would both be written to {}; {}", claim->second.job->input, job.input, path.string(),
                output.pattern.has(Pattern::Slot::Name) ? "render them apart, or give their common folder as the input"
                                                        : "put {name} in the output");
    }
  }
}

/// Whether the job is one picture, as far as can be told without reading anything.
bool is_plainly_one_picture(const Job& job) {
  const auto multiplies = [](const Override& change) {
    return change.origin.starts_with("--set") || change.pointer.starts_with("/turntable") ||
           change.pointer.starts_with("/animation") || change.pointer == "/views" || change.pointer == "/cameraFile";
  };
  return is_model_file(job.input) && job.stage.empty() && job.variants.empty() && job.sizes.size() <= 1 &&
         std::ranges::none_of(job.overrides, multiplies);
}

}  // namespace

std::vector<Job> expand_inputs(const Job& settings, const std::vector<std::string>& inputs) {
  std::vector<Job> jobs;
  for (const std::string& input : inputs) {
    std::error_code ignored;
    const bool is_folder = fs::is_directory(input, ignored);
    for (const Path& file : is_folder ? models_under(input) : std::vector<Path>{input}) {
      Job& job = jobs.emplace_back(settings);
      job.input = file;
      job.name = is_folder ? file.lexically_relative(input).replace_extension() : file.stem();
    }
  }
  return jobs;
}

void arrange(std::vector<Job>& jobs) {
  for (size_t index = 0; index < jobs.size(); ++index) {
    Job& job = jobs[index];
    job.index = index;
    job.alone = jobs.size() == 1;
    // With many jobs for each shard, dealing out whole ones is even enough, and no shard loads another's.
    constexpr size_t many = 8;
    job.splits_shots = jobs.size() < many * job.shards && job.problem.empty() && !is_plainly_one_picture(job);
  }
  if (jobs.size() > 1) check_collisions(jobs);
  std::erase_if(jobs, [](const Job& job) {
    return job.shards > 0 && !job.splits_shots && int(job.index % job.shards) != job.shard;
  });
}

}  // namespace limn
