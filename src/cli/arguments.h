#pragma once

#include <optional>

#include "batch/job.h"

namespace limn {

enum class Command { Render, Batch, Compare, Validate, Info, Devices, Schema, Manual, Completion };

/// The options of a job as they were typed. `make_job` interprets them.
struct JobArguments {
  Job job;  // those that need no interpreting
  std::vector<std::string> inputs;
  std::map<std::string, std::string> shorthands;  // by option
  std::vector<std::string> sizes;
  std::vector<std::string> views;
  std::vector<std::string> sets;
  std::string shard;
  std::string memory_limit;
  bool ground = false;
};

struct ComparisonReports {
  std::string json;
  std::string junit;
  std::string html;
};

struct Arguments {
  Command command = Command::Render;
  JobArguments render;
  int workers = 0;
  std::string report;
  bool quiet = false;
  bool as_json = false;
  bool as_markdown = false;
  ComparisonReports reports;
};

/// An option that sets one value of the scene.
struct Shorthand {
  const char* option;
  const char* value_name;
  const char* pointer;
  const char* help;
};

const std::vector<Shorthand>& shorthands();

/// Empty if the command line only asked for help or the version, which has then been printed.
std::optional<Arguments> parse_arguments(std::vector<std::string> words);

/// The options on one line of a job list, on top of `defaults`.
JobArguments parse_job_arguments(std::vector<std::string> words, const JobArguments& defaults);

struct OptionHelp {
  std::vector<std::string> names;
  std::string value_name;
  std::string help;
};

struct CommandHelp {
  std::string name;
  std::string help;
  std::vector<OptionHelp> options;
};

/// For the man page and shell completion.
std::vector<CommandHelp> command_help();

}  // namespace limn
