#pragma once

#include <set>

#include "batch/job.h"

// `--reference`: where each picture's reference and diff are, and what comparing them gives.
namespace limn {

/// The files that comparing these outputs reads and writes.
std::vector<FileUse> reference_uses(const Job& job, const std::vector<Output>& outputs);

/// Compares one picture, and its labels, with their references, and with --update replaces those that differ.
void compare_with_references(const Job& job, const std::vector<Output>& outputs, const NameParts& parts,
                             Outcome& outcome);

/// The references in a folder that this run should have made a picture for, and did not: their model, variant or frame
/// is gone. `job` has the run's settings. `compared` holds identities, and `excused` the names of jobs that did not run
/// whole.
std::vector<Comparison> find_orphans(const Job& job, const std::set<Path>& compared,
                                     const std::vector<std::string>& excused);

}  // namespace limn
