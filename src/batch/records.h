#pragma once

#include "base/files.h"

namespace limn {

// A resume record holds the hash of all that a file was made from, its recipe, and the hash of its bytes. It is an
// extended attribute of the file, so it appears with the file and leaves no litter. On a file system without those,
// a run with --resume writes it to a hidden file beside the output.

/// Records the recipe and commits the file.
void commit_with_record(AtomicFile& file, uint64_t recipe, bool resuming);

/// Whether the file is whole and was made from this recipe.
bool is_up_to_date(const Path& path, uint64_t recipe);

}  // namespace limn
