#pragma once

#include "batch/job.h"
#include "output/outputs.h"

namespace limn {

/// A job with its scene loaded: which pictures it makes, and where each goes. It needs no GL.
class Plan {
 public:
  /// Fails if the input is bad, or if an output's format cannot hold its pictures.
  Plan(Job job, Assets& assets);

  /// One picture of the job.
  struct Entry {
    Sequence& sequence;
    size_t viewpoint;
    size_t number;  // among all the job's, over all shards
    NameParts parts;
  };

  [[nodiscard]] const Job& job() const { return job_; }
  [[nodiscard]] const std::vector<Output>& outputs() const { return outputs_; }
  [[nodiscard]] const Warnings& warnings() const { return warnings_; }
  [[nodiscard]] Footprint footprint() const;
  /// How many pictures fall to this shard.
  [[nodiscard]] size_t size() const;
  [[nodiscard]] Entry entry(size_t index) const;
  /// What tells a picture from the job's others, in words.
  [[nodiscard]] std::string describe(const Entry& entry) const;

  /// The hash of all that one picture of an output depends on, or with no entry, the whole of a gathered file.
  [[nodiscard]] uint64_t recipe(const Output& output, const Entry* entry) const;

 private:
  /// The scene in one variant and one size.
  struct Take {
    std::string variant;
    std::unique_ptr<Sequence> sequence;
  };

  [[nodiscard]] std::unique_ptr<Sequence> open(const std::string& variant, const std::string& size,
                                               Assets& assets) const;
  void open_takes(Assets& assets);
  void choose_outputs();
  void warn_of_idle_options();
  void warn_of_strays();
  [[nodiscard]] Entry numbered(size_t number) const;
  [[nodiscard]] size_t first_of_shard() const;

  Job job_;
  std::vector<Take> takes_;
  std::vector<int> frames_;
  size_t viewpoints_ = 1;
  size_t total_ = 0;
  std::vector<Output> outputs_;
  std::vector<std::string> inputs_;
  Warnings warnings_;
  uint64_t recipe_ = 0;
};

/// All that a job writes with these outputs, and the references that it reads.
std::vector<FileUse> file_uses(const Job& job, const std::vector<Output>& outputs);

}  // namespace limn
