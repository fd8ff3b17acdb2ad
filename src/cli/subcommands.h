#pragma once

#include "cli/arguments.h"

namespace limn {

// Each returns the exit status.
int render_command(const Arguments& arguments);
int batch_command(const Arguments& arguments);
int compare_command(const Arguments& arguments);
int validate_command(const Arguments& arguments);
int info_command(const Arguments& arguments);
int devices_command(const Arguments& arguments);

std::string manual_page();
std::string bash_completion();

}  // namespace limn
