#pragma once

#include "base/files.h"

namespace limn {

/// Refuses the damage that Assimp would not notice, or would answer with a hang or a huge allocation.
void precheck(ByteView file, const std::string& extension);

/// Assimp misreads text with blank lines, stray blanks or a lone carriage return. This has single spaces between words,
/// and a line feed after each line that has any. It is empty for a format or a file that is not such text.
Bytes tidied(ByteView file, const std::string& extension);

}  // namespace limn
