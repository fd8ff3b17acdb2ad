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

/// `folder / relative`, with each step that does not exist spelled as the entry that differs only in capitals.
Path with_disk_case(Path folder, const Path& relative) {
  for (const Path& step : relative) {
    Path next = folder / step;
    if (!limn::exists(next)) {
      std::error_code ignored;
      for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        if (lower_case(entry.path().filename()) == lower_case(step)) next = entry.path();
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

void Companions::report_missing(const std::string& name) {
  if (!policy_.allow_missing) bad_input("\"{}\" is missing; --allow-missing renders without it", name);
  warn(fmt::format("rendering without \"{}\", which is missing or outside the model's folder and any --asset-root",
                   name));
}

std::optional<Bytes> Companions::read(const std::string& name) {
  if (const std::optional<Path> path = find(name)) return read_file(*path);
  report_missing(name);
  return std::nullopt;
}

}  // namespace limn
