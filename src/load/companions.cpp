#include "load/companions.h"

#include <algorithm>

#include "base/text.h"

namespace limn {
namespace {

namespace fs = std::filesystem;

Path resolved(const Path& path) {
  std::error_code error;
  const Path result = fs::weakly_canonical(fs::absolute(path), error);
  return error ? Path() : result;
}

bool exists(const Path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

/// `folder / relative`, with each step that does not exist spelled as the entry that differs only in capitals or
/// encoding.
Path with_disk_case(Path folder, const Path& relative) {
  for (const Path& step : relative) {
    Path next = folder / step;
    if (!limn::exists(next)) {
      std::error_code ignored;
      for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        if (folded(entry.path().filename().native()) == folded(step.native())) next = entry.path();
      }
    }
    folder = next;
  }
  return folder;
}

Path as_written(const std::string& name) {
  return replace_all(name.substr(name.starts_with("file://") ? 7 : 0), "\\", "/");
}

/// Where to look for a file that is named by a path on its author's machine.
std::vector<Path> guesses_for(const Path& written) {
  if (!written.has_parent_path()) return {};
  return {written.filename(), "textures" / written.filename()};
}

}  // namespace

Companions::Companions(const Path& model, AssetPolicy policy)
    : model_(model), folder_(resolved(fs::absolute(model).parent_path())), policy_(std::move(policy)) {
  policy_.roots.push_back(folder_);
  for (Path& root : policy_.roots) root = resolved(root);
}

void Companions::enter(const Archive* archive, const std::string& entry) {
  archive_ = archive;
  model_ /= entry;
  folder_ = Path(entry).parent_path();
}

std::optional<Path> Companions::find_in_archive(const Path& written) const {
  if (const Archive::Entry* entry = archive_->find((folder_ / written).lexically_normal())) return entry->name;
  // Sites move textures to a folder of their own.
  const std::string wanted = folded(written.filename().native());
  for (const Archive::Entry& entry : archive_->entries()) {
    if (Path(entry.key).filename() == wanted) return entry.name;
  }
  return std::nullopt;
}

Bytes Companions::read_found(const Path& path) const {
  return archive_ != nullptr ? archive_->read(*archive_->find(path)) : read_file(path);
}

bool Companions::in_bounds(const Path& path) const {
  const Path real = resolved(path);
  return !real.empty() && std::ranges::any_of(policy_.roots, [&](const Path& root) {
    const Path inside = real.lexically_relative(root);
    return !inside.empty() && *inside.begin() != "..";
  });
}

std::optional<Path> Companions::find(const std::string& name) {
  if (name.find("://") != std::string::npos && !name.starts_with("file://")) {
    bad_input("\"{}\" is a URL, and limn never uses the network; save the file beside the model", name);
  }
  if (name.empty() || name.find('\0') != std::string::npos) return std::nullopt;
  const Path written = as_written(name);
  if (archive_ != nullptr) return find_in_archive(written);
  const bool allowed = in_bounds(folder_ / written);
  std::vector<Path> candidates;
  if (allowed) candidates = {name, written};
  std::ranges::copy(guesses_for(written), std::back_inserter(candidates));
  for (const Path& candidate : candidates) {
    const Path path = with_disk_case(folder_, candidate);
    if (limn::exists(path) && in_bounds(path)) return consulted_.emplace_back(path);
  }
  // Whether a file out of bounds exists is not a stranger's business, so the answer does not depend on it.
  if (!allowed && !policy_.allow_missing) {
    bad_input(
        "\"{}\" is outside the model's folder; allow its folder with --asset-root, or do without it with "
        "--allow-missing",
        name);
  }
  if (allowed) consulted_.push_back(folder_ / written);
  return std::nullopt;
}

std::vector<Path> Companions::meanings(const std::string& name) const {
  std::vector<Path> paths = guesses_for(as_written(name));
  paths.insert(paths.end(), {name, as_written(name)});
  for (Path& path : paths) path = with_disk_case(folder_, path);
  return paths;
}

void Companions::warn(const std::string& message) {
  std::string warning = fmt::format("{}: {}", model_.string(), message);
  if (std::ranges::count(warnings_, warning) == 0) warnings_.push_back(std::move(warning));
}

void Companions::report_missing(const std::string& name) {
  if (!policy_.allow_missing) bad_input("\"{}\" is missing; --allow-missing renders without it", name);
  warn(fmt::format("rendering without \"{}\", which is missing or outside the model's folder and any --asset-root",
                   name));
}

std::optional<Bytes> Companions::read(const std::string& name) {
  if (const std::optional<Path> path = find(name)) return read_found(*path);
  report_missing(name);
  return std::nullopt;
}

}  // namespace limn
