#pragma once

#include "batch/footprint.h"
#include "load/scene_file/scene_file.h"
#include "output/comparisons.h"

namespace limn {

/// What a job renders.
struct Subject {
  std::string stage;
  std::vector<Override> overrides;
  std::vector<std::string> variants;
  std::vector<std::string> sizes;  // as JSON
  std::string frames;
  std::string device = "auto";
  std::vector<std::string> asset_roots;
  bool allow_missing = false;
  bool strict = false;
};

/// Where its pictures go.
struct Delivery {
  std::vector<std::string> outputs;
  int sheet_columns = 0;
  bool sheet_labels = false;
  bool alone = true;           // no other job shares its outputs
  bool names_outputs = false;  // its line of standard input does, and not the command
};

/// Which of its pictures this run makes, and within what limits.
struct Schedule {
  bool dry_run = false;
  bool resume = false;
  bool join = false;
  int shard = 0;
  int shards = 0;            // 0 without --shard
  bool splits_shots = true;  // false where whole jobs are dealt out to the shards
  double timeout = 0;
  double memory_limit = 0;
};

/// What they are compared with.
struct Check {
  std::string reference;
  std::string diff;
  bool update = false;
  CompareOptions compare;
};

/// One input, and all that is asked of it.
struct Job {
  std::string input;
  std::string name;     // for {name}
  std::string label;    // a model's class, if that is not its stem
  std::string id;       // as JSON, from a line of a job list; it is only handed back
  size_t index = 0;     // in the whole run, over all shards
  std::string problem;  // why the job could not even be read

  Subject subject;
  Delivery delivery;
  Schedule schedule;
  Check check;

  /// For {ext}.
  [[nodiscard]] std::string extension() const { return extension_of(input).erase(0, 1); }
};

/// One picture's part of a file that gathers many.
struct Piece {
  size_t output = 0;  // among the job's
  std::string argument;
  std::string path;
  bool is_video = false;
  uint64_t recipe = 0;  // of the whole file
  std::string text;
  ivec2 size{0};
  double fps = 0;
  int quality = 0;
  int compression = 0;
  bool shows_nothing = false;
  Bytes bytes;
};

/// A worker's answer to one task: to plan a job, or to make one of its shots.
struct Outcome {
  Status status = Status::Done;
  std::string error;
  size_t shots = 0;  // for a plan, as is the next
  Footprint footprint;
  Warnings warnings;
  std::vector<std::string> written;
  std::vector<std::string> skipped;
  std::vector<Piece> pieces;
  std::vector<Comparison> comparisons;
  std::map<std::string, double> seconds;
  std::string device;
  bool shows_nothing = false;
};

/// Runs `work`, and turns any failure into the outcome's status and error, which names the input.
void record_failure(const Job& job, Outcome& outcome, const std::function<void()>& work);

}  // namespace limn
