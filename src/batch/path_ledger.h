#pragma once

#include <unordered_map>

#include "batch/job.h"

namespace limn {

/// The one check of all that a run writes. No two outputs share a path, none replaces a file that an input names, and
/// under a name that limn chose, none replaces a file that limn did not make.
///
/// Jobs are loaded one by one as the run goes, so each is announced with what is known beforehand, and admitted once it
/// is planned. Inputs are searched for the files that they name only when an existing file is about to be replaced.
class PathLedger {
 public:
  /// In a stream, jobs keep coming, and one that has ended gives up its paths.
  explicit PathLedger(bool is_stream = false) : is_stream_(is_stream) {}

  /// Files of the run itself, such as a job list and a report. Add the outputs after announcing the jobs.
  void add_input(const Path& path);
  void add_output(const Path& path, Access access = Access::Write);

  /// Claims those of `uses` whose paths depend on nothing but the job's name.
  void announce(const Job& job, const std::vector<FileUse>& uses);
  /// Replaces the job's claims with exact ones.
  void claim(const Job& job, const Footprint& footprint);
  /// Claims, and checks the files that would be replaced.
  void admit(const Job& job, const Footprint& footprint);
  void end(const Job& job);

  /// Whether a job that has not ended, other than `job`, will add to this shared file.
  [[nodiscard]] bool is_awaited(const Path& path, const Job& job) const;

 private:
  using Key = uint64_t;  // the hash of a path's identity

  static constexpr size_t the_run = SIZE_MAX;
  static constexpr size_t other_jobs = SIZE_MAX - 1;  // keep a shared file's claim when one gives its own up

  struct Writer {
    size_t job = the_run;
    uint32_t use = 0;
    uint32_t run = 0;
    bool is_shared = false;
    bool is_admitted = false;
  };
  struct Reader {
    size_t job = the_run;
    bool only_describes = false;  // as a camera file does its pictures
  };
  struct Account {
    std::string input;
    std::vector<Key> writes;
    std::optional<Job> unsearched;
  };
  struct Place {
    Path identity;
    Key key = 0;
    bool exists = false;
  };

  Place locate(const Path& path);
  void enter(const Job& job, const Footprint& footprint, bool admits);
  void add_reader(const Path& path, size_t job);
  void add_writer(const Path& path, Key key, const FileUse& use, const Writer& writer);
  void check_replacement(const Path& path, const Place& place, Access access);
  void search_inputs(const Place& place);
  void drop_writes(size_t job);
  [[nodiscard]] std::string input_of(size_t job) const;

  bool is_stream_;
  std::unordered_map<Key, Writer> writers_;
  std::unordered_map<Key, Reader> readers_;
  std::map<Key, std::set<size_t>> sharers_;
  std::map<size_t, Account> accounts_;
  std::map<Path, std::set<size_t>> unsearched_;  // jobs, by the folder that holds all that they may read
  std::map<Path, Place> folders_;
};

}  // namespace limn
