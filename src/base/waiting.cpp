#include "base/waiting.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <csignal>
#include <cstring>
#include <memory>

#include "base/error.h"
#include "base/stopwatch.h"

namespace limn {
namespace {

constexpr int milliseconds_between_looks = 10;

volatile std::sig_atomic_t last_interrupt = 0;
Watch::Look current_look;

void handle_interrupts(void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction before {};
    sigaction(number, nullptr, &before);
    if (before.sa_handler != SIG_IGN || number != SIGHUP) sigaction(number, &action, nullptr);  // respects nohup
  }
}

void look_around(pid_t child) {
  static double last_look = 0;
  if (last_interrupt != 0) fail(Status::Output, "interrupted");
  if (!current_look || seconds_now() - last_look < milliseconds_between_looks / 1000.0) return;
  last_look = seconds_now();
  current_look(child);
}

/// Memory that a forked child shares with its parent.
using Message = std::array<char, 4096>;

[[noreturn]] void work_as_child(const std::function<void()>& work, Message& failure) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  current_look = nullptr;
  Status status = Status::Done;
  try {
    work();
  } catch (const std::exception& exception) {
    const Error error = as_error(exception);
    status = error.status();
    std::string_view(error.what()).copy(failure.data(), failure.size() - 1);
  }
  _exit(int(status));
}

}  // namespace

Interrupts::Interrupts() {
  handle_interrupts([](int number) { last_interrupt = number; });
}

Interrupts::~Interrupts() { handle_interrupts(SIG_DFL); }

int Interrupts::received() { return last_interrupt; }

Watch::Watch(Look look) : outer_(std::exchange(current_look, std::move(look))) {}

Watch::~Watch() { current_look = std::move(outer_); }

bool write_to_stream(int descriptor, ByteView bytes, pid_t reader) {
  struct stat status {};
  if (fstat(descriptor, &status) != 0 || S_ISREG(status.st_mode)) return write_all(descriptor, bytes);
  // Other processes may share the descriptor, so its mode is not ours to change. A ready pipe takes this much at once.
  const size_t most = (fcntl(descriptor, F_GETFL) & O_NONBLOCK) != 0 ? bytes.size() : PIPE_BUF;
  while (!bytes.empty()) {
    pollfd stream{descriptor, POLLOUT, 0};
    if (poll(&stream, 1, 0) <= 0) {
      look_around(reader);
      poll(&stream, 1, milliseconds_between_looks);
      continue;
    }
    const ssize_t written = write(descriptor, bytes.data(), std::min(bytes.size(), most));
    if (written < 0 && errno != EINTR && errno != EAGAIN) return false;
    bytes = bytes.subspan(std::max<ssize_t>(written, 0));
  }
  return true;
}

int wait_for_child(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    look_around(child);
    poll(nullptr, 0, 1);
  }
  return status;
}

void run_in_child(const std::function<void()>& work) {
  void* shared = mmap(nullptr, sizeof(Message), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) throw std::bad_alloc();
  const auto unmap = [](Message* message) { munmap(message, sizeof(Message)); };
  const std::unique_ptr<Message, decltype(unmap)> failure(static_cast<Message*>(shared));
  const pid_t child = fork();
  if (child < 0) fail(Status::Output, "cannot start a process: {}", std::strerror(errno));
  if (child == 0) work_as_child(work, *failure);
  int status = 0;
  try {
    status = wait_for_child(child);
  } catch (...) {
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
    throw;
  }
  if (WIFSIGNALED(status)) fail(Status::Output, "the process that wrote it ended: {}", strsignal(WTERMSIG(status)));
  if (status != 0) fail(Status(WEXITSTATUS(status)), "{}", failure->data());
}

}  // namespace limn
