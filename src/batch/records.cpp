#include "batch/records.h"

#include <fmt/core.h>
#include <sys/xattr.h>

#include <fstream>

namespace limn {
namespace {

constexpr const char* attribute = "user.limn.resume";

std::string record_of(uint64_t recipe, const Path& content) {
  return fmt::format("1 {:016x} {:016x}", recipe, hash_file(content));
}

Path beside(const Path& path) { return path.parent_path() / ("." + path.filename().string() + ".limn"); }

}  // namespace

void commit_with_record(AtomicFile& file, uint64_t recipe, bool resuming) {
  const std::string record = record_of(recipe, file.draft());
  if (fsetxattr(file.descriptor(), attribute, record.data(), record.size(), 0) != 0 && resuming) {
    write_file(beside(file.path()), as_bytes(record));
  }
  file.commit();
}

bool is_up_to_date(const Path& path, uint64_t recipe) {
  std::string stored(64, '\0');
  stored.resize(std::max<ssize_t>(getxattr(path.c_str(), attribute, stored.data(), stored.size()), 0));
  if (stored.empty()) std::getline(std::ifstream(beside(path)), stored);
  return stored.starts_with(fmt::format("1 {:016x}", recipe)) && stored == record_of(recipe, path);
}

}  // namespace limn
