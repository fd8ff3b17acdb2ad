#include "load/meshes/precheck.h"

#include <cstring>
#include <map>

#include "base/error.h"
#include "base/text.h"

namespace limn {
namespace {

std::vector<std::string_view> words_of(std::string_view line) {
  std::vector<std::string_view> words = split(line, " \t");
  std::erase(words, "");
  return words;
}

struct PlyElement {
  std::string_view name;
  size_t count = 0;
  std::vector<std::pair<size_t, size_t>> properties;  // bytes of a list's length (0 for no list), and of a value
};

size_t ply_type_bytes(std::string_view type) {
  static const std::map<std::string_view, size_t> sizes = {{"char", 1},  {"uchar", 1},   {"int8", 1},   {"uint8", 1},
                                                           {"short", 2}, {"ushort", 2},  {"int16", 2},  {"uint16", 2},
                                                           {"int", 4},   {"uint", 4},    {"int32", 4},  {"uint32", 4},
                                                           {"float", 4}, {"float32", 4}, {"double", 8}, {"float64", 8}};
  if (!sizes.contains(type)) bad_input("the PLY header has a property of unknown type \"{}\"", type);
  return sizes.at(type);
}

/// Walks over one element's records. Returns false if the data ends first.
bool skip_binary(std::string_view& body, const PlyElement& element, bool big_endian) {
  for (size_t record = 0; record < element.count; ++record) {
    for (const auto& [length_bytes, value_bytes] : element.properties) {
      if (length_bytes > body.size()) return false;
      size_t length = length_bytes == 0 ? 1 : 0;
      for (size_t i = 0; i < length_bytes; ++i)
        length = length << 8 | uint8_t(body[big_endian ? i : length_bytes - 1 - i]);
      if (length > (body.size() - length_bytes) / value_bytes) return false;
      body.remove_prefix(length_bytes + length * value_bytes);
    }
  }
  return true;
}

bool skip_ascii(std::string_view& body, const PlyElement& element) {
  const auto take_word = [&] {
    const auto is_blank = [](char letter) { return uint8_t(letter) <= ' '; };
    const char* start = std::ranges::find_if_not(body, is_blank);
    const char* end = std::find_if(start, body.end(), is_blank);
    body = {end, body.end()};
    return std::string_view(start, end);
  };
  for (size_t record = 0; record < element.count; ++record) {
    for (const auto& [length_bytes, value_bytes] : element.properties) {
      const std::optional<size_t> length = length_bytes == 0 ? 1 : parse_number<size_t>(take_word());
      if (!length) return false;
      for (size_t i = 0; i < *length; ++i) {
        const std::string_view word = take_word();
        if (word.empty()) return false;
        // Assimp would read anything else as some number. What is not finite is refused later, if it matters.
        if (word.find_first_not_of("0123456789.+-eEnNaAiIfF") != std::string_view::npos) {
          bad_input("{} {}: \"{}\" is not a number", element.name, record, word.substr(0, 20));
        }
      }
    }
  }
  return true;
}

void check_ply(std::string_view text) {
  std::vector<PlyElement> elements;
  std::string_view format;
  for (bool ended = false; !ended;) {
    const size_t end = text.find('\n');
    if (end == std::string_view::npos) bad_input("the PLY header has no end_header");
    const std::vector<std::string_view> words = words_of(text.substr(0, end));
    text.remove_prefix(end + 1);
    ended = words.size() == 1 && words[0] == "end_header";
    if (words.size() < 3) continue;
    if (words[0] == "format") format = words[1];
    if (words[0] == "element") elements.push_back({words[1], parse_number<size_t>(words[2]).value_or(SIZE_MAX), {}});
    if (words[0] != "property" || elements.empty()) continue;
    const bool is_list = words[1] == "list" && words.size() >= 5;
    elements.back().properties.emplace_back(is_list ? ply_type_bytes(words[2]) : 0,
                                            ply_type_bytes(words[is_list ? 3 : 1]));
  }
  for (const PlyElement& element : elements) {
    const bool whole =
        element.count <= text.size() &&
        (format == "ascii" ? skip_ascii(text, element) : skip_binary(text, element, format == "binary_big_endian"));
    if (!whole)
      bad_input("the file is cut short or damaged: the header promises {} of \"{}\"", element.count, element.name);
  }
}

bool is_ascii_stl(std::string_view text) {
  const std::string start = lower_case(std::string(text.substr(0, 512)));
  return start.find('\0') == std::string::npos && start.find("solid") != std::string::npos;
}

void check_stl(std::string_view text) {
  constexpr size_t header = 84;
  constexpr size_t facet = 50;
  uint32_t facets = 0;
  if (text.size() >= header) std::memcpy(&facets, &text[header - sizeof facets], sizeof facets);
  if (text.size() == header + facet * facets) return;
  if (!is_ascii_stl(text))
    bad_input("the file is cut short or damaged: {} facets take {} bytes, not {}", facets, header + facet * facets,
              text.size());
  if (lower_case(std::string(text.substr(text.size() - std::min<size_t>(text.size(), 1024)))).find("endsolid") ==
      std::string::npos) {
    bad_input("the file is cut short: it does not end with endsolid");
  }
}

bool is_text(std::string_view start, const std::string& extension) {
  if (extension == ".ply") return start.substr(0, start.find("end_header")).find("ascii") != std::string_view::npos;
  return extension == ".stl" && is_ascii_stl(start);
}

}  // namespace

Bytes tidied(ByteView file, const std::string& extension) {
  std::string_view text = as_text(file);
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) bad_input("the file is UTF-16; save it as UTF-8");
  if (!is_text(text.substr(0, 4096), extension)) return {};
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  Bytes tidy(text.size() + 2, '\n');
  uint8_t* end = tidy.data() + 1;
  for (const char letter : text) {
    if (letter == '\n' || letter == '\r' || letter == '\x1a') {
      while (end[-1] == ' ') --end;
      if (end[-1] != '\n') *end++ = '\n';
    } else if (letter != ' ' && letter != '\t') {
      *end++ = letter;
    } else if (end[-1] != '\n' && end[-1] != ' ') {
      *end++ = ' ';
    }
  }
  while (end[-1] == ' ') --end;
  if (end[-1] != '\n' || end == tidy.data() + 1) *end++ = '\n';
  tidy.resize(end - tidy.data());
  tidy.erase(tidy.begin());
  return tidy;
}

void precheck(ByteView file, const std::string& extension) {
  const std::string_view text = as_text(file);
  if (trimmed(text).empty()) bad_input("the file is empty");
  if (extension == ".ply") check_ply(text);
  if (extension == ".stl") check_stl(text);
}

}  // namespace limn
