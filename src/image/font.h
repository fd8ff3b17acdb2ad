#pragma once

#include <memory>

#include "base/files.h"
#include "image/image.h"

struct FT_LibraryRec_;  // NOLINT(bugprone-reserved-identifier): FreeType's names
struct FT_FaceRec_;     // NOLINT(bugprone-reserved-identifier)

namespace limn {

using Contour = std::vector<dvec2>;

/// One line of text in em units, y up, starting at the origin on its baseline.
struct TextLine {
  std::vector<std::vector<Contour>> glyphs;
  double width = 0;
};

/// DejaVu Sans, where the build found it.
Path default_font();

class Font {
 public:
  explicit Font(Bytes file);

  /// Fails if the font lacks one of the characters. `text` is UTF-8.
  [[nodiscard]] TextLine outline(const std::string& text, int steps_per_curve) const;
  /// The coverage of a line that is `height` pixels high, cut off at `widest`.
  [[nodiscard]] Image<uint8_t> draw(const std::string& text, int height, int widest) const;

 private:
  Bytes file_;
  std::shared_ptr<FT_LibraryRec_> library_;
  std::shared_ptr<FT_FaceRec_> face_;
};

}  // namespace limn
