#pragma once

#include <sys/types.h>

#include "base/files.h"

namespace limn {

/// One run of the ffmpeg program, started without a shell. It is killed if it has not finished when this ends.
class Ffmpeg {
 public:
  /// It reads standard input from `write`, and inherits the temporaries of `files`.
  Ffmpeg(const std::vector<std::string>& arguments, const std::vector<const AtomicFile*>& files);
  Ffmpeg(const Ffmpeg&) = delete;
  Ffmpeg& operator=(const Ffmpeg&) = delete;
  ~Ffmpeg();

  void write(ByteView bytes);
  /// Closes its input and waits. Fails with its own last words unless it succeeded.
  void finish();

 private:
  pid_t pid_ = 0;
  int input_ = -1;
  int log_ = -1;
};

/// How ffmpeg is told of a file, so that no name can be taken for an option or a protocol.
std::string ffmpeg_name(const AtomicFile& file);

}  // namespace limn
