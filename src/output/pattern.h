#pragma once

#include <string>
#include <vector>

#include "base/files.h"

namespace limn {

/// What tells one picture's file from another's.
struct NameParts {
  std::string name;
  std::string view;
  std::string variant;
  std::string size;
  int frame = 0;
  std::string ext = {};  // of the input, without the dot
};

/// An output's name, with {name}, {ext}, {view}, {variant}, {size}, and the frame as ####, %04d or {frame:4}.
class Pattern {
 public:
  enum class Slot { Text, Name, Ext, View, Variant, Size, Frame };

  explicit Pattern(std::string text);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] bool has(Slot slot) const;
  /// Whatever the parts hold, the result stays in the pattern's folders. Only the name may add more of them.
  [[nodiscard]] Path expand(const NameParts& parts) const;
  /// What all its paths start with, given that the slots of `fixed`, the name and the extension are those of `parts`.
  [[nodiscard]] std::string start(const NameParts& parts, const Pattern& fixed = Pattern("")) const;
  /// Whether all its paths are one for a given input.
  [[nodiscard]] bool is_fixed() const;
  /// Whether some parts could give this path.
  [[nodiscard]] bool matches(const Path& path) const;
  /// The text before the last slash that no placeholder precedes, and the pattern after it.
  [[nodiscard]] std::pair<Path, std::string> split_folder() const;

  /// The text of a pattern that stands for exactly this path.
  static std::string quoted(const std::string& path);

 private:
  struct Piece {
    Slot slot;
    std::string text;
    size_t digits = 0;
  };

  [[nodiscard]] static std::string text_of(const Piece& piece, const NameParts& parts);
  size_t take_braces(std::string_view rest);

  std::string text_;
  std::vector<Piece> pieces_;
};

/// The frames that `spec` names, in order and each once: 7, 0-99, 0-99:2, 1,5,10-20, or 10- for the rest. All of
/// `count` if it is empty.
std::vector<int> select_frames(const std::string& spec, int count);

}  // namespace limn
