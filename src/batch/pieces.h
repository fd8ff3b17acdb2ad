#pragma once

#include "batch/plan.h"

namespace limn {

/// One picture's part of the gathered file of output `index`.
Piece make_piece(const Plan& plan, size_t index, const Plan::Entry& entry, const Picture& picture, const Shot& shot);

/// Where shards keep the pieces of a gathered file until --join.
Path parts_folder(const Path& gathered);
Path part_path(const Plan& plan, size_t index, const Plan::Entry& entry);
void save_part(Piece piece, const Path& path, uint64_t recipe);
/// Empty if the part is missing, damaged or of another recipe.
std::optional<Piece> read_part(const Path& path, uint64_t recipe);
/// The piece as it was before it was saved.
Piece restored(Piece part);
void remove_parts(const Path& gathered);

}  // namespace limn
