#include "load/scene_file/reading.h"

#include "base/text.h"

namespace limn::scene_file {
namespace {

void flatten(Field root, Reading& reading, std::vector<Field>& roots) {
  const Field include = root["include"];
  for (const Field name : include.is_text() ? std::vector{include} : include.items()) {
    const Field inner = enter_include(name, reading);
    if (std::ranges::count(roots, inner.json(), &Field::json) == 0) flatten(inner, reading, roots);
    reading.including.pop_back();
  }
  roots.push_back(root);
}

}  // namespace

Path path_from(Field field) {
  const Path written = field.document().file().parent_path() / field.text();
  std::error_code ignored;
  return std::filesystem::exists(written, ignored) ? written : Path(replace_all(written, "\\", "/"));
}

Field enter_include(Field name, Reading& reading) {
  constexpr size_t deepest = 32;
  const Path path = path_from(name);
  const Bytes& bytes = *name.blame([&] { return &reading.assets.bytes(path); });
  const Path real = std::filesystem::canonical(path);
  if (std::ranges::count(reading.including, real) > 0) name.fail("{} includes itself", path.string());
  if (reading.including.size() >= deepest) name.fail("includes are nested deeper than {}", deepest);
  reading.including.push_back(real);
  std::unique_ptr<Document>& document = reading.memory.includes[real];
  if (!document) document = std::make_unique<Document>(std::string(as_text(bytes)), path);
  return document->root();
}

std::vector<Field> open_scope(Field root, Reading& reading) {
  std::vector<Field> roots;
  flatten(root, reading, roots);
  auto& scope = reading.material_scopes.emplace_back();
  for (const Field each : roots) {
    for (const auto& [name, material] : each["materials"].members()) scope[name] = material;
  }
  return roots;
}

}  // namespace limn::scene_file
