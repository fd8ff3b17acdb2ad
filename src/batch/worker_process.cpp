#include "batch/worker_process.h"

#include <malloc.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>

#include "batch/crash_notice.h"

namespace limn {
namespace {

/// Mesa and LLVM do not check all their allocations, so a lack of memory may show as a crash just after one has failed.
void report_crashes_for_memory() {
  struct sigaction action {};
  action.sa_handler = [](int number) {
    if (errno == ENOMEM) _exit(int(Status::Device));
    std::raise(number);
  };
  action.sa_flags = SA_RESETHAND;
  for (const int number : crash_signals) sigaction(number, &action, nullptr);
}

[[noreturn]] void serve(Worker& worker, int socket, int threads, pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  // Ctrl-C is for the supervisor. Other descriptors would keep pipes to other workers and to ffmpeg open.
  std::signal(SIGINT, SIG_IGN);
  for (const int number : {SIGTERM, SIGHUP}) std::signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  constexpr int own_socket = 3;
  dup2(socket, own_socket);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  closefrom(own_socket + 1);
  std::ofstream("/proc/self/oom_score_adj") << 500;  // when memory runs out, the supervisor must live to tell
  report_crashes_for_memory();
  gl::prepare_driver(threads);

  size_t jobs = 0;
  while (const std::optional<Task> task = receive_task(own_socket)) {
    constexpr size_t jobs_between_trims = 64;
    if (task->job && ++jobs % jobs_between_trims == 0) malloc_trim(0);
    if (!send_outcome(own_socket, worker.perform(*task, threads))) break;
  }
  worker.shut_down();
  _exit(0);
}

}  // namespace

WorkerProcess::WorkerProcess(Worker& worker, int threads) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    fail(Status::Device, "cannot start a worker: {}", std::strerror(errno));
  const pid_t parent = getpid();
  pid_ = fork();
  if (pid_ == 0) serve(worker, ends[1], threads, parent);
  const int error = errno;
  close(ends[1]);
  socket_ = ends[0];
  if (pid_ > 0) return;
  close(socket_);
  fail(Status::Device, "cannot start a worker: {}", std::strerror(error));
}

WorkerProcess::~WorkerProcess() {
  if (pid_ > 0 && (!dismissed_ || waitpid(pid_, nullptr, 0) < 0)) end();
  close(socket_);
}

void WorkerProcess::dismiss() {
  shutdown(socket_, SHUT_RDWR);
  dismissed_ = true;
}

Error WorkerProcess::end() {
  if (pid_ == 0) return {Status::BadInput, "its worker was stopped"};
  int status = 0;
  kill(pid_, SIGKILL);
  waitpid(std::exchange(pid_, 0), &status, 0);
  if (WIFEXITED(status) && WEXITSTATUS(status) == int(Status::Device))
    return {Status::Device, "its worker could get no more memory"};
  if (WIFEXITED(status))
    return {Status::Bug, bug_message(fmt::format("its worker exited with status {}", WEXITSTATUS(status)))};
  const int number = WTERMSIG(status);
  if (number == SIGKILL) return {Status::BadInput, "its worker was killed, perhaps for want of memory"};
  if (std::ranges::count(crash_signals, number) == 0)
    return {Status::BadInput, fmt::format("its worker was ended ({})", strsignal(number))};
  return {Status::Bug, bug_message(fmt::format("its worker crashed ({})", strsignal(number)))};
}

}  // namespace limn
