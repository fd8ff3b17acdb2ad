#include "load/scene_file/includes.h"

#include "base/text.h"

namespace limn::scene_file {

Path path_from(Field field) {
  const Path written = field.document().file().parent_path() / field.text();
  std::error_code ignored;
  return std::filesystem::exists(written, ignored) ? written : Path(replace_all(written, "\\", "/"));
}

Includes::Includes(Assets& assets, const Path& file) : assets_(assets) {
  std::error_code ignored;
  entered_.push_back(std::filesystem::canonical(file, ignored));
}

Field Includes::enter(Field name) {
  constexpr size_t deepest = 32;
  const Path path = path_from(name);
  const Bytes& bytes = *name.blame([&] { return &assets_.bytes(path); });
  const Path real = std::filesystem::canonical(path);
  if (std::ranges::count(entered_, real) > 0) name.fail("{} includes itself", path.string());
  if (entered_.size() >= deepest) name.fail("includes are nested deeper than {}", deepest);
  entered_.push_back(real);
  std::unique_ptr<Document>& document = documents_[real];
  if (!document) document = std::make_unique<Document>(std::string(as_text(bytes)), path);
  return document->root();
}

void Includes::flatten(Field root, std::vector<Field>& roots) {
  const Field include = root["include"];
  for (const Field name : include.is_text() ? std::vector{include} : include.items()) {
    const Field inner = enter(name);
    if (std::ranges::count(roots, inner.json(), &Field::json) == 0) flatten(inner, roots);
    leave();
  }
  roots.push_back(root);
}

std::vector<Field> Includes::roots_of(Field root) {
  std::vector<Field> roots;
  flatten(root, roots);
  return roots;
}

}  // namespace limn::scene_file
