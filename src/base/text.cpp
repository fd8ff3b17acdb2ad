#include "base/text.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <memory>
#include <numeric>

namespace limn {
namespace {

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string lower_case(std::string text) {
  for (char& letter : text) letter = char(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

std::string folded(std::string_view name) {
  uint8_t* mapped = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const uint8_t*>(name.data()), utf8proc_ssize_t(name.size()), &mapped,
                   utf8proc_option_t(UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD));
  const std::unique_ptr<uint8_t, decltype(&std::free)> owned(mapped, std::free);
  if (size >= 0) return {mapped, mapped + size};
  if (size != UTF8PROC_ERROR_INVALIDUTF8) throw std::bad_alloc();
  std::string utf8;
  for (const char letter : name) {
    std::array<uint8_t, 4> bytes{};
    utf8.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(uint8_t(letter), bytes.data()));
  }
  return folded(utf8);
}

std::string percent_decoded(std::string_view uri) {
  std::string text;
  for (size_t i = 0; i < uri.size(); ++i) {
    uint8_t byte = 0;
    const bool escape = uri[i] == '%' && i + 2 < uri.size() &&
                        std::from_chars(&uri[i + 1], &uri[i + 2] + 1, byte, 16).ptr == &uri[i + 2] + 1;
    text += escape ? char(byte) : uri[i];
    if (escape) i += 2;
  }
  return text;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find_first_of(separators, start), text.size());
    parts.push_back(trimmed(text.substr(start, end - start)));
    start = end + 1;
  }
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string suggestion(std::string_view word, const std::vector<std::string>& names) {
  if (names.empty()) return "there are none";
  constexpr size_t longest = 64;
  constexpr size_t most_listed = 40;
  const std::string typed = lower_case(std::string(word.substr(0, longest)));
  const auto distance = [&](const std::string& name) {
    return edit_distance(typed, lower_case(name.substr(0, longest)));
  };
  const std::string& nearest = *std::ranges::min_element(names, {}, distance);
  if (distance(nearest) <= 2 || names.size() > most_listed) return fmt::format("did you mean \"{}\"?", nearest);
  return fmt::format("the nearest is \"{}\", out of: {}", nearest, join(names));
}

std::string printable(std::string_view text) {
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const bool starts_c1 = byte == 0xc2 && i + 1 < text.size() && (text[i + 1] & 0xe0) == 0x80;
    if (starts_c1) {
      result += fmt::format("\\u{:04x}", static_cast<unsigned char>(text[++i]));
    } else if (byte < 0x20 || byte == 0x7f) {
      result += fmt::format("\\x{:02x}", byte);
    } else {
      result += text[i];
    }
  }
  return result;
}

}  // namespace limn
