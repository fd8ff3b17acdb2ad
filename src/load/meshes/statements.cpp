#include "load/meshes/statements.h"

#include "base/error.h"
#include "base/text.h"

namespace limn {

std::string_view Statement::word() {
  const auto is_blank = [](char letter) { return uint8_t(letter) <= ' '; };
  const char* start = std::ranges::find_if_not(rest_, is_blank);
  if (start != rest_.end() && *start == '#') return {};
  const char* end = std::find_if(start, rest_.end(), [&](char letter) { return is_blank(letter) || letter == '#'; });
  rest_ = {end, rest_.end()};
  return {start, end};
}

std::optional<double> Statement::maybe_number() {
  const std::string_view before = rest_;
  std::string_view text = word();
  if (text.starts_with('+')) text.remove_prefix(1);
  std::optional<double> value = parse_number<double>(text);
  // A program that follows its user's locale may write a decimal comma.
  if (!value && text.find(',') != std::string_view::npos)
    value = parse_number<double>(replace_all(std::string(text), ",", "."));
  if (!value) rest_ = before;
  return value;
}

double Statement::number() {
  if (const std::optional<double> value = maybe_number()) return *value;
  const std::string_view found = word();
  if (found.empty()) bad_input("\"{}\" needs more numbers", keyword_);
  bad_input("\"{}\" is not a number", found.substr(0, 40));
}

std::string_view Statement::name() const {
  const std::string_view text = trimmed(rest_);
  const bool is_quoted = text.size() > 1 && text.front() == '"' && text.back() == '"';
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

void each_statement(ByteView file, const std::function<void(Statement&)>& visit) {
  std::string_view text = as_text(file);
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) bad_input("the file is UTF-16; save it as UTF-8");
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  size_t number = 0;
  const auto take_line = [&] {
    const char* end = std::ranges::find_if(text, [](char letter) { return letter == '\n' || letter == '\r'; });
    const std::string_view line(text.begin(), end);
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));
    ++number;
    return line;
  };
  try {
    std::string joined;
    while (!text.empty()) {
      std::string_view line = take_line();
      if (line.ends_with('\\') && !line.starts_with('#')) {
        for (joined = line; joined.ends_with('\\'); joined += take_line()) joined.back() = ' ';
        line = joined;
      }
      if (Statement statement(line); !statement.keyword().empty()) visit(statement);
    }
  } catch (const Error& error) {
    fail(error.status(), "line {}: {}", number, error.what());
  }
}

}  // namespace limn
