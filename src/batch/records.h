#pragma once

#include "base/files.h"

namespace limn {

// A resume record holds the hash of all that a file was made from, its recipe, and the hash of its bytes. It is an
// extended attribute of the file, so it appears with the file and leaves no litter. On a file system without those,
// a run with --resume writes it to a hidden file beside the output.

/// The recipe to record for a picture of nothing, so that a run that resumes still knows to complain of it.
uint64_t blank_recipe(uint64_t recipe);

/// Records the recipe and commits the file.
void commit_with_record(AtomicFile& file, uint64_t recipe, bool resuming);

enum class Freshness { Stale, Fresh, FreshButBlank };

/// Whether the file is whole and was made from this recipe.
Freshness freshness_of(const Path& path, uint64_t recipe);

/// Whether the file has a record, however old. This does not read the file.
bool has_record(const Path& path);

/// Whether limn wrote the file and nothing has changed it since, by its record or by a mark inside it.
bool is_made_by_limn(const Path& path);

}  // namespace limn
