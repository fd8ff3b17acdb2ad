#pragma once

#include "batch/job.h"
#include "output/video.h"

namespace limn {

/// A file that is made of many pictures' pieces: a video, a sheet, cameras, COCO annotations or standard output.
/// Dropping it before `finish` leaves nothing behind.
class Gathering {
 public:
  Gathering(const Job& job, const Piece& first);

  [[nodiscard]] const std::string& path() const { return first_.path; }
  [[nodiscard]] bool is_video() const { return first_.is_video; }
  [[nodiscard]] const Pattern& pattern() const { return output_.pattern; }
  [[nodiscard]] size_t output() const { return first_.output; }

  /// Each job's pieces come in order. Jobs may come in any.
  void add(size_t job, Piece piece);
  /// Leaves out a job that failed.
  void forget(size_t job) { kept_.erase(job); }
  [[nodiscard]] size_t jobs() const { return kept_.size(); }
  /// Returns whether a file was written. Only a video cannot be added to and finished again.
  bool finish();

 private:
  void write(const Path& path, ByteView bytes) const;
  void write_kept() const;
  [[nodiscard]] uint64_t recipe() const;

  Piece first_;
  Output output_;
  int sheet_columns_;
  bool resuming_;
  bool shows_nothing_ = true;
  std::unique_ptr<AtomicFile> file_;
  std::unique_ptr<Video> video_;
  std::map<size_t, std::vector<std::pair<std::string, Bytes>>> kept_;
};

/// The files that a gathered output consists of.
std::vector<Path> gathered_files(const Output& output, const Path& path);

}  // namespace limn
