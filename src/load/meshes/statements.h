#pragma once

#include <functional>
#include <optional>

#include "base/files.h"

namespace limn {

/// One line of an OBJ or MTL file: a keyword, and words that are taken from the front.
class Statement {
 public:
  explicit Statement(std::string_view line) : rest_(line), keyword_(word()) {}

  [[nodiscard]] std::string_view keyword() const { return keyword_; }
  /// Empty at the end of the line, and at a comment.
  std::string_view word();
  /// Takes the next word only if it is a number.
  std::optional<double> maybe_number();
  /// Fails if the next word is no number.
  double number();
  /// All that is left, without a comment or the quotes around it. A name may hold blanks and a #.
  [[nodiscard]] std::string_view name() const;

 private:
  std::string_view rest_;
  std::string_view keyword_;
};

/// Calls `visit` for each line that is not blank or a comment, and names the line in any failure.
void each_statement(ByteView file, const std::function<void(Statement&)>& visit);

}  // namespace limn
