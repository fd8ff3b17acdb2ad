#include "batch/crash_notice.h"

#include <unistd.h>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

namespace limn {
namespace {

std::string crash_message;
std::array<char, 1 << 16> crash_stack;  // the crash may be an overflow of the usual one

void handle_crashes(void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_ONSTACK;
  for (const int number : crash_signals) sigaction(number, &action, nullptr);
}

}  // namespace

CrashNotice::CrashNotice(const std::string& input) {
  crash_message = fmt::format("limn: {}: {}\n", printable(input), bug_message("reading it crashed"));
  const stack_t stack{crash_stack.data(), 0, crash_stack.size()};
  sigaltstack(&stack, nullptr);
  handle_crashes([](int) {
    write_all(STDERR_FILENO, as_bytes(crash_message));
    _exit(int(Status::Bug));
  });
}

CrashNotice::~CrashNotice() { handle_crashes(SIG_DFL); }

}  // namespace limn
