#pragma once

#include "base/files.h"

namespace limn {

/// Refuses the damage that Assimp would not notice, or would answer with a hang or a huge allocation.
void precheck(ByteView file, const std::string& extension);

}  // namespace limn
