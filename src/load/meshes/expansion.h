#pragma once

#include "base/files.h"

namespace limn {

// Assimp unpacks an archive whole, and copies a part for each time that it is placed. These refuse a file for which
// that would pass a budget, in time that grows only with the budget.
void check_3mf_expansion(const Path& file);
void check_collada_expansion(ByteView file);

}  // namespace limn
