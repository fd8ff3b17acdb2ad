#include "cli/commands.h"

int main(int count, char** arguments) { return limn::run_command({arguments + 1, arguments + count}); }
