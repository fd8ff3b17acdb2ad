#include "batch/signals.h"

#include <unistd.h>

#include <array>
#include <csignal>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

namespace limn {
namespace {

constexpr std::array interrupts = {SIGINT, SIGTERM, SIGHUP};
constexpr std::array crashes = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

volatile std::sig_atomic_t last_interrupt = 0;
std::string crash_message;
std::array<char, 1 << 16> crash_stack;  // the crash may be an overflow of the usual one

template <class Numbers>
void handle(const Numbers& numbers, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_ONSTACK;
  for (const int number : numbers) {
    struct sigaction before {};
    sigaction(number, nullptr, &before);
    if (before.sa_handler != SIG_IGN || number != SIGHUP) sigaction(number, &action, nullptr);  // respects nohup
  }
}

}  // namespace

Interrupts::Interrupts() {
  handle(interrupts, [](int number) { last_interrupt = number; });
}

Interrupts::~Interrupts() { handle(interrupts, SIG_DFL); }

int Interrupts::received() { return last_interrupt; }

CrashNotice::CrashNotice(const std::string& input) {
  crash_message = fmt::format("limn: {}: reading it crashed; the file may be damaged\n", printable(input));
  const stack_t stack{crash_stack.data(), 0, crash_stack.size()};
  sigaltstack(&stack, nullptr);
  handle(crashes, [](int) {
    write_all(STDERR_FILENO, as_bytes(crash_message));
    _exit(int(Status::BadInput));
  });
}

CrashNotice::~CrashNotice() { handle(crashes, SIG_DFL); }

}  // namespace limn
