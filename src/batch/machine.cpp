#include "batch/machine.h"

#include <fmt/core.h>
#include <malloc.h>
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

constexpr double bytes_a_worker = 400e6;

/// The bytes on a line such as "MemAvailable: 123 kB".
std::optional<double> size_in(const Path& file, std::string_view name) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(name)) return 1024 * std::strtod(&line[name.size()], nullptr);
  }
  return std::nullopt;
}

double total_bytes(const Allowance& allowance) {
  const double installed = double(sysconf(_SC_PHYS_PAGES)) * double(sysconf(_SC_PAGESIZE));
  return std::min(allowance.bytes.value_or(installed), installed);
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
  return int(std::clamp<double>(total_bytes(allowance) / bytes_a_worker, 1, cpus));
}

double resident_bytes(int pid) {
  return number_in(fmt::format("/proc/{}/statm", pid), 1).value_or(0) * double(sysconf(_SC_PAGESIZE));
}

double spare_bytes(const Allowance& allowance, const std::vector<int>& processes) {
  const double total = total_bytes(allowance);
  const double reserve = std::min(total / 8, 1e9);  // more than the workers can take between two looks
  const double available = size_in("/proc/meminfo", "MemAvailable:").value_or(total);
  double used = 0;
  for (const int pid : processes) used += resident_bytes(pid);
  if (total - used < reserve) {
    // That counted shared pages for each process. This does not, but is slow.
    used = 0;
    for (const int pid : processes)
      used += size_in(fmt::format("/proc/{}/smaps_rollup", pid), "Pss:").value_or(resident_bytes(pid));
  }
  return std::min(available, total - used) - reserve;
}

double least_share(const Allowance& allowance) { return std::min(bytes_a_worker, total_bytes(allowance) / 4); }

MemoryCeiling::MemoryCeiling(const Allowance& allowance) {
  getrlimit(RLIMIT_DATA, &before_);
  const double room = std::max(spare_bytes(allowance, {getpid()}), least_share(allowance));
  const auto most = rlim_t(size_in("/proc/self/status", "VmData:").value_or(0) + room);
  const rlimit lowered{std::min(most, before_.rlim_cur), before_.rlim_max};
  setrlimit(RLIMIT_DATA, &lowered);
}

MemoryCeiling::~MemoryCeiling() { setrlimit(RLIMIT_DATA, &before_); }

void reuse_freed_memory() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);  // the most that it takes
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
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
