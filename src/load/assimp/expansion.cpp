#include "load/assimp/expansion.h"

#include <map>

#include "load/part_graph.h"
#include "load/xml.h"

namespace limn {

void check_expansion(ByteView xml) {
  const auto has = [&](std::string_view word) { return as_text(xml).find(word) != std::string_view::npos; };
  if (!has("<instance_node") && !has("<constellation")) return;
  std::vector<std::vector<size_t>> inside(1);
  std::vector<size_t> open = {0};
  std::map<std::string, size_t, std::less<>> by_id;
  const auto is_part = [](std::string_view name) { return name == "node" || name == "constellation"; };
  const auto start = [&](const XmlTag& tag) {
    if (!is_part(tag.name) && tag.name != "instance_node" && tag.name != "instance") return;
    std::string_view id = tag[is_part(tag.name) ? "id" : (tag.name == "instance" ? "objectid" : "url")];
    if (id.starts_with('#')) id.remove_prefix(1);
    const size_t part = id.empty() ? inside.size() : by_id.try_emplace(std::string(id), inside.size()).first->second;
    if (part == inside.size()) inside.emplace_back();
    inside[open.back()].push_back(part);
    if (is_part(tag.name)) open.push_back(part);
  };
  const auto end = [&](std::string_view name) {
    if (is_part(name)) open.pop_back();
  };
  read_xml(xml, start, end, "ISO-8859-1");  // names do not matter here, so any bytes will do for letters
  check_part_count(inside, xml.size());
}

}  // namespace limn
