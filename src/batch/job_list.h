#pragma once

#include "batch/job.h"
#include "batch/path_ledger.h"

namespace limn {

using Warn = std::function<void(const std::string&)>;

/// One job like `settings` for each input, and for each model under an input that is a folder, in sorted order.
std::vector<Job> expand_inputs(const Job& settings, const std::vector<std::string>& inputs, const Warn& warn);

/// Numbers the jobs of a run, and decides how they are dealt out to shards.
void arrange(std::vector<Job>& jobs);
bool falls_to_this_shard(const Job& job);

/// Tells the ledger what is known of the job's files before it is loaded.
void announce(const Job& job, PathLedger& ledger);

/// The jobs whose outputs may collide, which only loading them can tell.
std::vector<Job> find_suspects(const std::vector<Job>& jobs);

/// Whether the run is plainly one picture, which one worker will load and draw.
bool is_sole_picture(const Job& job);

}  // namespace limn
