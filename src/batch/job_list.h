#pragma once

#include "batch/job.h"

namespace limn {

/// One job like `settings` for each input, and for each model under an input that is a folder, in sorted order.
std::vector<Job> expand_inputs(const Job& settings, const std::vector<std::string>& inputs);

/// Numbers the jobs of a run, checks that no two write one file, and keeps those that this shard has a part in.
void arrange(std::vector<Job>& jobs);

}  // namespace limn
