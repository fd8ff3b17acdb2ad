#include "load/zipped_model.h"

#include <set>

#include "base/text.h"
#include "load/formats.h"

namespace limn {
namespace {

using Entry = Archive::Entry;

bool is_archive(const Entry& entry) {
  return is_model_file(entry.name) && format_of(entry.name)->read == read_zipped_model;
}

/// The best first. Names that start with a dot are left out, such as the twins that macOS adds.
std::vector<Entry> models_in(const Archive& archive) {
  std::vector<Entry> models;
  std::ranges::copy_if(archive.entries(), std::back_inserter(models), [](const Entry& entry) {
    return is_model_file(entry.name) && !Path(entry.name).filename().native().starts_with('.');
  });
  std::ranges::stable_sort(models, {},
                           [](const Entry& entry) { return std::pair(format_of(entry.name), SIZE_MAX - entry.size); });
  return models;
}

Entry choose_model(Archive& archive, Companions& companions) {
  // Some sites put the author's own archive inside theirs.
  if (const std::vector<Entry> outer = models_in(archive); !outer.empty() && is_archive(outer[0]))
    archive.open_inner(outer[0]);
  std::vector<Entry> models = models_in(archive);
  std::erase_if(models, is_archive);
  if (models.empty()) {
    for (const Entry& entry : archive.entries()) {
      if (const std::optional<std::string> advice = conversion_advice(entry.name))
        bad_input("{}: {}", entry.name, *advice);
    }
    bad_input("the archive holds no model");
  }
  constexpr size_t most_named = 10;
  std::set<Path> stems = {Path(models[0].key).stem()};
  std::vector<std::string> others;
  for (const Entry& entry : models) {
    if (stems.insert(Path(entry.key).stem()).second && others.size() < most_named) others.push_back(entry.name);
  }
  if (!others.empty())
    companions.warn(
        fmt::format("rendering {}, and not {}; unpack the archive to render each", models[0].name, join(others)));
  return models[0];
}

}  // namespace

Model read_zipped_model(ByteView file, Companions& companions) {
  std::unique_ptr<Archive> archive;
  Entry entry;
  const Bytes bytes = within(companions.model(), [&] {
    archive = std::make_unique<Archive>(file);
    entry = choose_model(*archive, companions);
    return archive->read(entry);
  });
  companions.enter(archive.get(), entry.name);
  return read_model(bytes, companions);
}

bool may_hold_a_model(const Path& archive) try {
  const Bytes file = read_file(archive);
  const Archive opened(file);
  return !models_in(opened).empty() || std::ranges::any_of(opened.entries(), [](const Entry& entry) {
    return conversion_advice(entry.name).has_value();
  });
} catch (const Error&) {
  return true;  // its job will say what is wrong
}

}  // namespace limn
