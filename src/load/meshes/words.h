#pragma once

#include "base/files.h"
#include "base/text.h"

namespace limn {

/// The text of a file, without a byte order mark. Fails for UTF-16.
std::string_view text_of(ByteView file);

/// A number as Fortran, Windows or a program with a decimal comma writes it: 1.5D+3, 1.#QNAN, +1,5.
std::optional<double> parse_odd_real(std::string_view word);

inline std::optional<double> parse_real(std::string_view word) {
  const std::optional<double> plain = parse_number<double>(word);
  return plain || word.empty() ? plain : parse_odd_real(word);
}

/// Takes the next word from the front of `text`. It is empty at the end.
inline std::string_view take_word(std::string_view& text) {
  const char* start = text.data();
  const char* const last = start + text.size();
  while (start != last && uint8_t(*start) <= ' ') ++start;
  const char* end = start;
  while (end != last && uint8_t(*end) > ' ') ++end;
  text = {end, last};
  return {start, end};
}

/// Takes the next line and its ending, which is of any system's kind.
std::string_view take_line(std::string_view& text);

/// The number, from 1, of the line on which `rest` starts.
size_t line_number(std::string_view whole, std::string_view rest);

}  // namespace limn
