#include "load/meshes/statements.h"

#include "base/error.h"
#include "load/meshes/words.h"

namespace limn {

std::string_view Statement::word() {
  std::string_view taken = take_word(rest_);
  for (size_t at = 0; at < taken.size(); ++at) {
    if (taken[at] != '#' || (at > 0 && taken[at - 1] == '.')) continue;  // 1.#QNAN is a number
    rest_ = {};
    return taken.substr(0, at);
  }
  return taken;
}

std::optional<double> Statement::maybe_number() {
  // Nearly every number is plain and ends at a blank, and then its letters need be read only once.
  double plain = 0;
  const char* const last = rest_.data() + rest_.size();
  const auto [end, error] = std::from_chars(rest_.data() + (rest_.starts_with(' ') ? 1 : 0), last, plain);
  if (error == std::errc() && (end == last || *end == ' ')) {
    rest_ = {end, last};
    return plain;
  }
  const std::string_view before = rest_;
  const std::optional<double> value = parse_real(word());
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
  if (const size_t closing = text.find('"', 1); text.starts_with('"') && closing != std::string_view::npos) {
    const std::string_view after = trimmed(text.substr(closing + 1));
    if (after.empty() || after.starts_with('#')) return text.substr(1, closing - 1);
  }
  // 3ds Max names materials as in "Material #25".
  for (size_t at = text.find('#', 1); at != std::string_view::npos; at = text.find('#', at + 1)) {
    const bool is_numbered = at + 1 < text.size() && std::isdigit(uint8_t(text[at + 1])) != 0;
    if (uint8_t(text[at - 1]) <= ' ' && !is_numbered) return trimmed(text.substr(0, at));
  }
  return text;
}

void each_statement(ByteView file, const std::function<void(Statement&)>& visit) {
  const std::string_view whole = text_of(file);
  std::string_view text = whole;
  std::string_view from = whole;
  try {
    std::string joined;
    while (!text.empty()) {
      from = text;
      std::string_view line = take_line(text);
      if (line.ends_with('\\') && !line.starts_with('#')) {
        for (joined = line; joined.ends_with('\\'); joined += take_line(text)) joined.back() = ' ';
        line = joined;
      }
      if (Statement statement(line); !statement.keyword().empty()) visit(statement);
    }
  } catch (const Error& error) {
    fail(error.status(), "line {}: {}", line_number(whole, from), error.what());
  }
}

}  // namespace limn
