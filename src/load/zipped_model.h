#pragma once

#include "load/companions.h"
#include "scene/model.h"

namespace limn {

/// The model in a ZIP archive, which stands for its folder. Of several, it takes the one in the best format.
Model read_zipped_model(ByteView file, Companions& companions);

/// False only for a readable archive that plainly holds something else.
bool may_hold_a_model(const Path& archive);

}  // namespace limn
