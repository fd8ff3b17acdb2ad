#pragma once

#include "base/parallel.h"
#include "render/staging.h"

namespace limn {

/// What stays the same while one colour picture is made.
struct Frame {
  Gpu& gpu;
  Staging& staging;
  const ShotSource& shots;
  const Shot& shot;
  const Drawables& drawables;
  Team& team;

  [[nodiscard]] bool is_traced() const { return shot.scene->output.quality == Quality::High; }
};

}  // namespace limn
