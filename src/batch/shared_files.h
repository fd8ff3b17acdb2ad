#pragma once

#include "batch/gathering.h"

namespace limn {

/// The sheets and COCO files that gather pieces from several jobs.
class SharedFiles {
 public:
  struct File {
    Gathering gathering;
    Job limits;               // the first job that added to it, whose timeout and memory limit hold for writing it
    bool is_written = false;  // with all that it has so far
    bool is_ours = false;     // this run has written it
  };

  void add(const Job& job, Piece piece);
  /// Leaves the job out. `was_loaded` tells whether its input could be read at all.
  void note_failure(const Job& job, bool was_loaded);

  /// Returns whether the file was written. One that lacks a job neither replaces an earlier file nor ends a join that
  /// lacks a shard, and then this fails.
  bool write(File& file);

  /// By identity.
  std::map<Path, File>& files() { return files_; }

 private:
  struct Gap {
    size_t jobs = 0;
    std::string first;
    bool awaits_shard = false;
  };

  std::map<Path, File> files_;
  std::map<Path, Gap> gaps_;  // by the identity of the output's pattern; empty for a job whose outputs are not known
};

}  // namespace limn
