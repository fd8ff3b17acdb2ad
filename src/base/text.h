#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace limn {

std::string lower_case(std::string text);
/// Equal for names that differ only in capitals or Unicode form. Text that is not UTF-8 is taken to be Latin-1.
std::string folded(std::string_view name);
std::string_view trimmed(std::string_view text);
/// Splits at any of `separators`, and trims each part.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);
std::string join(const std::vector<std::string>& parts, std::string_view separator = ", ");
std::string replace_all(std::string text, std::string_view from, std::string_view to);
/// Undoes the escapes of a URI.
std::string percent_decoded(std::string_view uri);

/// The number that is the whole of `text`, in any locale.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number value{};
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, value);
  return result.ec == std::errc() && result.ptr == end ? std::optional(value) : std::nullopt;
}

/// Ends a message about an unknown `word`: the nearest of `names`, and the list unless that one is close.
std::string suggestion(std::string_view word, const std::vector<std::string>& names);

/// Spells out control characters, so that a name from a file cannot steer a terminal.
std::string printable(std::string_view text);

}  // namespace limn
