#include "load/named_files.h"

#include <cstring>
#include <fstream>

#include "base/text.h"
#include "load/gltf/container.h"
#include "load/meshes/obj.h"

namespace limn {
namespace {

constexpr size_t longest_name = 4096;

bool is_file(const Path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored);
}

/// A GLB file up to the end of its JSON, or all of a glTF file.
Bytes start_of_gltf(const Path& path) {
  std::ifstream file(path, std::ios::binary);
  std::array<uint32_t, 5> header{};  // magic, version, length; and the first chunk's length and type
  file.read(reinterpret_cast<char*>(header.data()), sizeof header);
  if (std::memcmp(header.data(), "glTF", 4) != 0) return read_file(path);
  Bytes start(std::min<size_t>(sizeof header + header[3], std::filesystem::file_size(path)));
  file.seekg(0).read(reinterpret_cast<char*>(start.data()), std::streamsize(start.size()));
  return start;
}

/// What lies between each `opening` and the first of `closers` after it.
std::vector<std::string> texts_after(std::string_view text, std::string_view opening, std::string_view closers) {
  std::vector<std::string> texts;
  for (size_t at = text.find(opening); at != std::string_view::npos; at = text.find(opening, at + 1)) {
    const std::string_view rest = text.substr(at + opening.size(), longest_name);
    texts.emplace_back(trimmed(rest.substr(0, rest.find_first_of(closers))));
  }
  return texts;
}

std::vector<std::string> names_in_fbx(std::string_view text) {
  std::vector<std::string> names;
  for (const std::string key : {"RelativeFilename", "FileName", "Filename"}) {
    std::ranges::move(texts_after(text, key + ": \"", "\""), std::back_inserter(names));
    // In the binary form, a string is an S, a length of four bytes and its letters.
    for (size_t at = text.find(key + "S"); at != std::string_view::npos; at = text.find(key + "S", at + 1)) {
      const std::string_view rest = text.substr(at + key.size() + 1, longest_name);
      uint32_t length = 0;
      if (rest.copy(reinterpret_cast<char*>(&length), sizeof length) == sizeof length)
        names.emplace_back(rest.substr(sizeof length, length));
    }
  }
  return names;
}

std::vector<std::string> names_in_collada(std::string_view text) {
  std::vector<std::string> names = texts_after(text, "<init_from>", "<");
  std::ranges::move(texts_after(text, "<ref>", "<"), std::back_inserter(names));
  for (std::string& name : names) name = replace_all(replace_all(name, "%20", " "), "&amp;", "&");
  return names;
}

/// A 3DS file ends each name with a zero, after the tag 0xa300 and a length of four bytes.
std::vector<std::string> names_in_3ds(std::string_view text) {
  using namespace std::string_view_literals;
  std::vector<std::string> names;
  for (size_t at = text.find("\0\xa3"sv); at < text.size() - 6 && text.size() > 6; at = text.find("\0\xa3"sv, at + 1)) {
    const std::string_view rest = text.substr(at + 6, 256);
    if (text.substr(at + 3, 3) == "\0\0\0"sv) names.emplace_back(rest.substr(0, rest.find('\0')));
  }
  return names;
}

std::vector<std::string> names_in_model(const Path& path, Companions& companions) {
  const std::string extension = extension_of(path);
  if (extension == ".gltf" || extension == ".glb" || extension == ".vrm") return gltf::uris_in(start_of_gltf(path));
  if (extension == ".obj") return names_in_obj(read_file(path), companions);
  if (extension == ".fbx") return names_in_fbx(as_text(read_file(path)));
  if (extension == ".dae") return names_in_collada(as_text(read_file(path)));
  if (extension == ".3ds") return names_in_3ds(as_text(read_file(path)));
  if (extension != ".ply") return {};
  std::string header(size_t{1} << 16, '\0');
  std::ifstream(path, std::ios::binary).read(header.data(), std::streamsize(header.size()));
  return texts_after(header, "TextureFile ", "\r\n");
}

}  // namespace

void NameScan::add_input(const Path& path, const AssetPolicy& policy) try {
  if (!is_file(path)) return;
  if (!searched_.insert(*files.insert(identity_of(path)).first).second) return;
  if (is_model_file(path)) add_model(path, policy);
  if (extension_of(path) == ".json") add_json(as_text(read_file(path)), path.parent_path(), policy);
} catch (const std::exception&) {  // its own job will report it
}

void NameScan::add_override(const Override& change, const Path& folder, const AssetPolicy& policy) {
  const std::string key = json_string(split(change.pointer, "/").back());
  add_json(fmt::format("{{{}:{}}}", key, change.json), folder, policy);
}

void NameScan::add_json(std::string_view text, const Path& folder, const AssetPolicy& policy) {
  each_string(text, [&](const std::string& key, const std::string& value) {
    const bool may_be_a_file = value.find('.') != std::string::npos || key == "cameraFile" || key == "file_path";
    if (!may_be_a_file || value.size() > longest_name || key == "name" || key == "class" || key == "text") return;
    const Path path = folder / replace_all(value, "\\", "/");
    if (key.ends_with("_path")) {
      camera_pictures.insert({identity_of(path), identity_of(path.string() + ".png")});  // NeRF's own files omit it
      return;
    }
    add_input(path, policy);
    if (key != "cameraFile") return;
    for (const char* name : {"cameras.txt", "images.txt", "points3D.txt"}) add_input(path / name, policy);
  });
}

void NameScan::add_model(const Path& path, const AssetPolicy& policy) {
  Companions companions(path, policy);
  for (const std::string& name : names_in_model(path, companions)) {
    for (const Path& meant : companions.meanings(name)) {
      if (is_file(meant)) files.insert(identity_of(meant));
    }
  }
}

}  // namespace limn
