#include "batch/records.h"

#include <fmt/core.h>
#include <sys/xattr.h>

#include <fstream>

#include "base/hash.h"
#include "image/png_writer.h"
#include "output/camera_export.h"

namespace limn {
namespace {

constexpr const char* attribute = "user.limn.resume";

std::string record_of(uint64_t recipe, const Path& content) {
  return fmt::format("1 {:016x} {:016x}", recipe, hash_file(content));
}

Path beside(const Path& path) { return path.parent_path() / ("." + path.filename().string() + ".limn"); }

std::string stored_record(const Path& path) {
  std::string stored(64, '\0');
  stored.resize(std::max<ssize_t>(getxattr(path.c_str(), attribute, stored.data(), stored.size()), 0));
  if (stored.empty()) std::getline(std::ifstream(beside(path)), stored);
  return stored;
}

}  // namespace

uint64_t blank_recipe(uint64_t recipe) { return Hash().add(recipe).add_text("blank").value(); }

void commit_with_record(AtomicFile& file, uint64_t recipe, bool resuming) {
  const std::string record = record_of(recipe, file.temporary());
  if (fsetxattr(file.descriptor(), attribute, record.data(), record.size(), 0) != 0 && resuming) {
    write_file(beside(file.path()), as_bytes(record));
  }
  file.commit();
}

Freshness freshness_of(const Path& path, uint64_t recipe) {
  const std::string stored = stored_record(path);
  const auto is_of = [&](uint64_t each) {
    return stored.starts_with(fmt::format("1 {:016x}", each)) && stored == record_of(each, path);
  };
  if (is_of(recipe)) return Freshness::Fresh;
  return is_of(blank_recipe(recipe)) ? Freshness::FreshButBlank : Freshness::Stale;
}

bool has_record(const Path& path) { return !stored_record(path).empty(); }

bool is_made_by_limn(const Path& path) {
  const std::string stored = stored_record(path);
  if (!stored.empty() && stored.ends_with(fmt::format(" {:016x}", hash_file(path)))) return true;
  // Copying, Git and some file systems lose records.
  if (extension_of(path) == ".png") return is_our_png(read_file(path));
  const auto heading = colmap_headings().find(path.filename());
  std::string line;
  std::getline(std::ifstream(path), line);
  return heading != colmap_headings().end() && heading->second == line + "\n";
}

}  // namespace limn
