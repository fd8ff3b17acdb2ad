#pragma once

#include <sys/resource.h>

#include <optional>

#include "base/files.h"

namespace limn {

/// What a container allows. `root` is for tests.
struct Allowance {
  std::optional<double> cpus;
  std::optional<double> bytes;
};

/// The tightest limits on the way up from this process's control group, of version 1 or 2.
Allowance read_allowance(const Path& root = "/");

/// The CPUs that affinity and the quota allow.
int usable_cpus(const Allowance& allowance);

/// As many as there are CPUs, unless memory is too short for that.
int default_workers(int cpus, const Allowance& allowance);

double resident_bytes(int pid);

/// How much more memory these processes may take before the machine or the container runs short. It may be negative.
double spare_bytes(const Allowance& allowance, const std::vector<int>& processes);

/// What any worker may use, however short memory is: others are then to blame.
double least_share(const Allowance& allowance);

/// While one lives, an allocation that would take this process past the spare memory fails.
class MemoryCeiling {
 public:
  explicit MemoryCeiling(const Allowance& allowance);
  MemoryCeiling(const MemoryCeiling&) = delete;
  MemoryCeiling& operator=(const MemoryCeiling&) = delete;
  ~MemoryCeiling();

 private:
  rlimit before_{};
};

/// Page faults on textures and framebuffers are a quarter of a single picture's time, and huge pages remove most of
/// them. glibc asks for those only if the environment says so at start, so this starts the program again. It returns
/// if the environment has been set already, or if that fails.
void restart_with_huge_pages(char** arguments);

/// For a process that will soon end: what loading frees serves for drawing, and the kernel need not clear new pages.
void reuse_freed_memory();

}  // namespace limn
