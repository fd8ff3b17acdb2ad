#pragma once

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

/// Page faults on textures and framebuffers are a quarter of a single picture's time, and huge pages remove most of
/// them. glibc asks for those only if the environment says so at start, so this starts the program again. It returns
/// if the environment has been set already, or if that fails.
void restart_with_huge_pages(char** arguments);

}  // namespace limn
