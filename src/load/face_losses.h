#pragma once

#include "load/companions.h"
#include "scene/mesh.h"

namespace limn {

/// Drops the faces of a model whose corners are not numbers, as scanners and broken exporters leave them.
class FaceLosses {
 public:
  void clean(Mesh& mesh);
  /// Warns of a few, and fails for more.
  void report(Companions& companions) const;

 private:
  size_t faces_ = 0;
  size_t dropped_ = 0;
};

}  // namespace limn
