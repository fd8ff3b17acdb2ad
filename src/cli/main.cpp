#include "batch/machine.h"
#include "cli/commands.h"

int main(int count, char** arguments) {
  limn::restart_with_huge_pages(arguments);
  return limn::run_command({arguments + 1, arguments + count});
}
