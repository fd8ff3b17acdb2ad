#include "output/ffmpeg.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "base/error.h"
#include "base/text.h"
#include "base/waiting.h"

namespace limn {

Ffmpeg::Ffmpeg(const std::vector<std::string>& arguments, const std::vector<const AtomicFile*>& files)
    : log_(memfd_create("ffmpeg", MFD_CLOEXEC)) {
  std::vector<std::string> words = {"ffmpeg", "-nostdin", "-loglevel", "error", "-y"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });

  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail(Status::Output, "cannot start ffmpeg: {}", std::strerror(errno));
  input_ = ends[1];
  fcntl(input_, F_SETPIPE_SZ, 1 << 20);
  fcntl(input_, F_SETFL, O_NONBLOCK);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, log_, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, log_, STDERR_FILENO);
  for (const AtomicFile* file : files)
    posix_spawn_file_actions_adddup2(&actions, file->descriptor(), file->descriptor());
  const int error = posix_spawnp(&pid_, "ffmpeg", &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[0]);
  if (error == 0) return;
  close(input_);
  close(log_);
  fail(Status::Output, "video needs the ffmpeg program: {}. On Debian or Ubuntu: apt-get install ffmpeg",
       std::strerror(error));
}

Ffmpeg::~Ffmpeg() {
  if (pid_ > 0) {
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }
  if (input_ >= 0) close(input_);
  close(log_);
}

void Ffmpeg::write(ByteView bytes) {
  if (write_to_stream(input_, bytes, pid_)) return;
  finish();
  fail(Status::Output, "ffmpeg ended before the last frame");
}

void Ffmpeg::finish() {
  close(std::exchange(input_, -1));
  const int status = wait_for_child(pid_);
  pid_ = 0;
  std::string log(600, '\0');
  log.resize(std::max<ssize_t>(pread(log_, log.data(), log.size(), 0), 0));
  // It logs nothing but errors, and does not let all of them change its status, such as a full disk at the very end.
  if (status == 0 && log.empty()) return;
  if (WIFSIGNALED(status)) log += strsignal(WTERMSIG(status));
  fail(Status::Output, "ffmpeg failed: {}",
       log.empty() ? fmt::format("exit status {}", WEXITSTATUS(status))
                   : replace_all(std::string(trimmed(log)), "\n", "; "));
}

std::string ffmpeg_name(const AtomicFile& file) { return "file:" + file.temporary().string(); }

}  // namespace limn
