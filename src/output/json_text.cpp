#include "output/json_text.h"

#include <fmt/core.h>

#include "base/text.h"

namespace limn {
namespace {

// The library can neither hold nor write a lone surrogate, so until the file is written one of the last 128 code points
// of plane 15, which is private, stands for each. These are their first two bytes.
constexpr std::string_view stand_in = "\xf3\xbf";

bool is_utf8(const std::string& text) {
  return OrderedJson(text).dump(-1, ' ', false, OrderedJson::error_handler_t::ignore) == json_text(text);
}

std::string replace_stand_ins(std::string text, std::string (*spell)(int byte)) {
  for (int byte = 0x80; byte <= 0xff && text.find(stand_in) != std::string::npos; ++byte) {
    text = replace_all(std::move(text), json_path({char(byte)}), spell(byte));
  }
  return text;
}

}  // namespace

std::string json_path(const std::string& path) {
  if (is_utf8(path)) return path;
  std::string text;
  for (size_t at = 0, length = 1; at < path.size(); at += length) {
    const auto byte = static_cast<uint8_t>(path[at]);
    length = std::max(std::countl_one(byte), 1);
    if (is_utf8(path.substr(at, length))) {
      text += path.substr(at, length);
      continue;
    }
    length = 1;
    text += std::string(stand_in) + char(0xbc | byte >> 6) + char(0x80 | (byte & 0x3f));
  }
  return text;
}

std::string with_exact_paths(std::string json) {
  return replace_stand_ins(std::move(json), [](int byte) { return fmt::format("\\udc{:02x}", byte); });
}

std::string raw_path(std::string text) {
  return replace_stand_ins(std::move(text), [](int byte) { return std::string(1, char(byte)); });
}

}  // namespace limn
