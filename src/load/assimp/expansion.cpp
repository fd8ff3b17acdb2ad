#include "load/assimp/expansion.h"

#include <map>

#include "base/error.h"
#include "load/meshes/words.h"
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

void check_off_counts(ByteView file) {
  constexpr size_t least_bytes = 4;  // of a vertex or a face
  std::string_view text = text_of(file);
  for (int counts = 0; counts < 3 && !text.empty();) {
    std::string_view line = take_line(text);
    line = line.substr(0, line.find('#'));
    for (std::string_view word = take_word(line); !word.empty() && counts < 3; word = take_word(line)) {
      word.remove_prefix(word.find("OFF") == std::string_view::npos ? 0 : word.find("OFF") + 3);
      const std::string_view digits = word.substr(0, word.find_first_not_of("0123456789"));
      if (digits.empty()) continue;
      ++counts;
      if (parse_number<size_t>(digits).value_or(SIZE_MAX) > file.size() / least_bytes)
        bad_input("the file is cut short or damaged: {} bytes cannot hold the {} that its header counts", file.size(),
                  digits.substr(0, 40));
    }
  }
}

}  // namespace limn
