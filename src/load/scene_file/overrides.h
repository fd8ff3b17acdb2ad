#pragma once

#include "load/json.h"
#include "load/scene_file/scene_file.h"

namespace limn::scene_file {

/// Sets one value. A shorthand on the way to it, such as `"turntable": 4`, is first written out, so that it is kept.
void apply_override(const Override& change, Document& document, Assets& assets);

}  // namespace limn::scene_file
