#include "load/meshes/words.h"

#include <cmath>

#include "base/error.h"

namespace limn {

std::string_view text_of(ByteView file) {
  std::string_view text = as_text(file);
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) bad_input("the file is UTF-16; save it as UTF-8");
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  return text;
}

std::optional<double> parse_odd_real(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  if (word.starts_with("1.#") || word.starts_with("-1.#")) return std::nan("");
  std::string plain = replace_all(replace_all(lower_case(std::string(word)), ",", "."), "d", "e");
  if (plain.ends_with('f') && plain.find('.') != std::string::npos) plain.pop_back();  // as in C
  return parse_number<double>(plain);
}

std::string_view take_line(std::string_view& text) {
  const char* end = std::ranges::find_if(text, [](char letter) { return letter == '\n' || letter == '\r'; });
  const std::string_view line(text.begin(), end);
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));
  return line;
}

size_t line_number(std::string_view whole, std::string_view rest) {
  const std::string_view before = whole.substr(0, rest.data() - whole.data());
  return 1 + std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r'));
}

}  // namespace limn
