#pragma once

#include "cli/arguments.h"

namespace limn {

/// The settings that all jobs of these arguments share. Fails on an option that is malformed.
Job make_job(const JobArguments& arguments);

/// The jobs of one line of a job list. A line that is wrong gives one job that only has a problem.
std::vector<Job> jobs_of_line(std::string_view line, const std::string& place, const JobArguments& defaults);

}  // namespace limn
