#pragma once

#include "scene/light.h"
#include "scene/texture.h"

namespace limn {

/// A photographer's room: softboxes all round, so that every side of a turntable is lit, with dark gaps between
/// them that give polished metal its shape.
Panorama studio_panorama();

/// The part of the main softbox that casts shadows.
Light studio_key_light();

}  // namespace limn
