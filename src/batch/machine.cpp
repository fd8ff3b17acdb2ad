#include "batch/machine.h"

#include <fmt/core.h>
#include <sched.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <cmath>
#include <fstream>

#include "base/text.h"

namespace limn {
namespace {

/// The number at a place in a file's first line. "max" and -1, which mean no limit, give nothing.
std::optional<double> number_in(const Path& file, size_t place = 0) {
  std::string line;
  std::getline(std::ifstream(file), line);
  const std::vector<std::string_view> words = split(line, " ");
  const std::optional<double> number = place < words.size() ? parse_number<double>(words[place]) : std::nullopt;
  return number > 0 ? number : std::nullopt;
}

void tighten(std::optional<double>& limit, std::optional<double> amount, std::optional<double> per = 1) {
  if (amount && per) limit = std::min(*amount / *per, limit.value_or(*amount / *per));
}

}  // namespace

Allowance read_allowance(const Path& root) {
  Allowance allowance;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::vector<std::string_view> fields = split(line, ":");  // number, controllers and path
    if (fields.size() < 3) continue;
    for (Path group = fields[2];; group = group.parent_path()) {
      const Path folder = root / "sys/fs/cgroup" / fields[1] / group.relative_path();
      tighten(allowance.cpus, number_in(folder / "cpu.max"), number_in(folder / "cpu.max", 1));
      tighten(allowance.cpus, number_in(folder / "cpu.cfs_quota_us"), number_in(folder / "cpu.cfs_period_us"));
      tighten(allowance.bytes, number_in(folder / "memory.max"));
      tighten(allowance.bytes, number_in(folder / "memory.limit_in_bytes"));
      if (group.relative_path().empty()) break;
    }
  }
  return allowance;
}

int usable_cpus(const Allowance& allowance) {
  cpu_set_t set;
  const int cpus = sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : int(sysconf(_SC_NPROCESSORS_ONLN));
  return int(std::clamp<double>(std::ceil(allowance.cpus.value_or(cpus)), 1, cpus));
}

int default_workers(int cpus, const Allowance& allowance) {
  constexpr double bytes_a_worker = 400e6;
  const double installed = double(sysconf(_SC_PHYS_PAGES)) * double(sysconf(_SC_PAGESIZE));
  return int(std::clamp<double>(std::min(allowance.bytes.value_or(installed), installed) / bytes_a_worker, 1, cpus));
}

double resident_bytes(int pid) {
  return number_in(fmt::format("/proc/{}/statm", pid), 1).value_or(0) * double(sysconf(_SC_PAGESIZE));
}

void restart_with_huge_pages(char** arguments) {
  const char* given = std::getenv("GLIBC_TUNABLES");
  const std::string tunables = given == nullptr ? "" : std::string(given) + ":";
  if (tunables.find("glibc.malloc.hugetlb") != std::string::npos || getauxval(AT_SECURE) != 0 ||
      getauxval(AT_BASE) == 0)
    return;
  setenv("GLIBC_TUNABLES", (tunables + "glibc.malloc.hugetlb=1").c_str(), 1);
  std::error_code ignored;
  execv(std::filesystem::read_symlink("/proc/self/exe", ignored).c_str(), arguments);
}

}  // namespace limn
