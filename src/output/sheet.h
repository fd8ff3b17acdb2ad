#pragma once

#include <string>

#include "base/files.h"
#include "image/image.h"

namespace limn {

struct SheetCell {
  ByteView png;  // kept compressed until the sheet is made
  std::string label;
};

/// The size of a sheet of `count` pictures, the largest of which is `picture`.
glm::i64vec2 sheet_size(size_t count, ivec2 picture, int columns, bool labelled);

/// The cells in rows, with no gaps, so that it serves as a sprite sheet. A label adds a strip under each. With
/// `columns` of 0 the sheet is about square.
ByteImage make_sheet(const std::vector<SheetCell>& cells, int columns);

}  // namespace limn
