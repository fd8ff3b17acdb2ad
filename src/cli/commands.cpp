#include "cli/commands.h"

#include <fcntl.h>
#include <malloc.h>

#include <csignal>

#include "cli/reporter.h"
#include "cli/subcommands.h"

namespace limn {
namespace {

void prepare_process() {
  // A closed pipe or a file size limit is then an error with a message.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);
  // If a standard stream is closed, a file of ours must not take its number.
  for (int stream = 0; stream < 3; ++stream) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

int dispatch(const Arguments& arguments) {
  switch (arguments.command) {
    case Command::Render: return render_command(arguments);
    case Command::Batch: return batch_command(arguments);
    case Command::Compare: return compare_command(arguments);
    case Command::Validate: return validate_command(arguments);
    case Command::Info: return info_command(arguments);
    case Command::Devices: return devices_command(arguments);
    case Command::Schema: print(arguments.as_markdown ? scene_reference() : scene_schema()); break;
    case Command::Manual: print(manual_page()); break;
    case Command::Completion: print(bash_completion()); break;
  }
  return 0;
}

}  // namespace

int run_command(std::vector<std::string> arguments) try {
  prepare_process();
  const std::optional<Arguments> parsed = parse_arguments(std::move(arguments));
  return parsed ? dispatch(*parsed) : 0;
} catch (const std::exception& exception) {
  const Error error = as_error(exception);
  print_problem(error.what());
  return int(error.status());
}

}  // namespace limn
