#pragma once

#include "load/companions.h"
#include "scene/model.h"

namespace limn {

/// STL as text or binary, with the colours of Magics or of VisCAM and SolidView.
Model read_stl(ByteView file, Companions& companions);

}  // namespace limn
