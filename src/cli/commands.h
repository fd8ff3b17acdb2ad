#pragma once

#include <string>
#include <vector>

namespace limn {

/// Runs one command line, and returns the exit status.
int run_command(std::vector<std::string> arguments);

}  // namespace limn
