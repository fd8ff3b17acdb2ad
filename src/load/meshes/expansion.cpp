#include "load/meshes/expansion.h"

#include <expat.h>
#include <minizip/unzip.h>

#include <array>
#include <map>
#include <memory>

#include "base/caps.h"
#include "base/error.h"

namespace limn {
namespace {

/// Which parts of an XML document place which others, and how many placements that comes to.
class PartGraph {
 public:
  /// The names of the elements that define a part and that place one, and of the latter's attribute.
  struct Vocabulary {
    std::string_view part;
    std::array<std::string_view, 2> placements;
    std::string_view reference;
  };

  explicit PartGraph(const Vocabulary& vocabulary) : vocabulary_(vocabulary) {
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(
        parser_.get(),
        [](void* self, const char* name, const char** attributes) {
          static_cast<PartGraph*>(self)->start(name, attributes);
        },
        [](void* self, const char* name) { static_cast<PartGraph*>(self)->end(name); });
  }

  void read(std::string_view text) {
    constexpr size_t step = size_t{1} << 20;
    for (size_t at = 0; at < text.size() && is_xml_; at += step) {
      is_xml_ = XML_Parse(parser_.get(), &text[at], int(std::min(step, text.size() - at)), 0) == XML_STATUS_OK;
    }
  }

  /// `bytes` is the size of the file.
  void check(size_t bytes) {
    const double most = limits::placed_parts.of(bytes);
    if (const double placed = count(0, 0); placed > most) {
      bad_input("its nested parts multiply to {:.0f}, and the limit for a file of {} bytes is {:.0f}", placed, bytes,
                most);
    }
  }

 private:
  struct Part {
    std::vector<size_t> inside;
    double count = 0;  // of itself and all that it places, once that is known
  };

  static std::string attribute(const char** attributes, std::string_view name) {
    for (; *attributes != nullptr; attributes += 2) {
      if (attributes[0] == name) return attributes[1] + (attributes[1][0] == '#' ? 1 : 0);
    }
    return "";
  }

  size_t part_named(const std::string& id) {
    const size_t index = id.empty() ? parts_.size() : by_id_.try_emplace(id, parts_.size()).first->second;
    if (index == parts_.size()) parts_.emplace_back();
    return index;
  }

  void start(std::string_view name, const char** attributes) {
    const bool places = name == vocabulary_.placements[0] || name == vocabulary_.placements[1];
    if (!places && name != vocabulary_.part) return;
    const size_t part = part_named(attribute(attributes, places ? vocabulary_.reference : "id"));
    parts_[open_.back()].inside.push_back(part);
    if (!places) open_.push_back(part);
  }

  void end(std::string_view name) {
    if (name == vocabulary_.part) open_.pop_back();
  }

  double count(size_t part, int depth) {
    constexpr int deepest = 1000;
    if (depth > deepest) bad_input("a part contains itself, or parts are nested deeper than {}", deepest);
    if (parts_[part].count > 0) return parts_[part].count;
    double sum = 1;
    for (const size_t inner : parts_[part].inside) sum += count(inner, depth + 1);
    return parts_[part].count = sum;
  }

  Vocabulary vocabulary_;
  // Names do not matter here, so any bytes will do for letters.
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_{XML_ParserCreate("ISO-8859-1"), XML_ParserFree};
  bool is_xml_ = true;
  std::vector<Part> parts_{1};  // the first is the document
  std::vector<size_t> open_{0};
  std::map<std::string, size_t> by_id_;
};

}  // namespace

void check_3mf_expansion(const Path& file) {
  const std::unique_ptr<void, decltype(&unzClose)> archive(unzOpen64(file.c_str()), unzClose);
  if (!archive) return;  // Assimp says what is wrong with it
  const size_t bytes = std::filesystem::file_size(file);
  double unpacked = 0;
  for (int status = unzGoToFirstFile(archive.get()); status == UNZ_OK; status = unzGoToNextFile(archive.get())) {
    unz_file_info64 entry{};
    unzGetCurrentFileInfo64(archive.get(), &entry, nullptr, 0, nullptr, 0, nullptr, 0);
    unpacked += double(entry.uncompressed_size);  // no more than this is ever inflated
    if (unpacked > limits::unpacked_bytes.of(bytes)) {
      bad_input("the archive unpacks to {:.0f} MB or more, and the limit for one of {} bytes is {:.0f} MB",
                unpacked / 1e6, bytes, limits::unpacked_bytes.of(bytes) / 1e6);
    }
    if (unzOpenCurrentFile(archive.get()) != UNZ_OK) continue;
    PartGraph graph({.part = "object", .placements = {"component", "item"}, .reference = "objectid"});
    std::vector<char> chunk(size_t{1} << 16);
    for (int size = 0; (size = unzReadCurrentFile(archive.get(), chunk.data(), chunk.size())) > 0;) {
      graph.read({chunk.data(), size_t(size)});
    }
    unzCloseCurrentFile(archive.get());
    graph.check(bytes);
  }
}

void check_collada_expansion(ByteView file) {
  if (as_text(file).find("<instance_node") == std::string_view::npos) return;
  PartGraph graph({.part = "node", .placements = {"instance_node", "instance_node"}, .reference = "url"});
  graph.read(as_text(file));
  graph.check(file.size());
}

}  // namespace limn
