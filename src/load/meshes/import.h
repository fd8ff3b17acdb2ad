#pragma once

#include "load/companions.h"
#include "scene/model.h"

namespace limn {

/// Whether the extension is of OBJ, STL, PLY, FBX, COLLADA or 3MF.
bool is_imported_file(const Path& path);

Model import_model(ByteView file, Companions& companions);

}  // namespace limn
