#pragma once

#include "render/resources/textures.h"
#include "scene/sequence.h"

namespace limn {

/// Finds the mipmap levels that are finer than a picture can show, so that heavy textures need not be held whole.
class UnseenLevels {
 public:
  /// By each texture's serial, the first level that is needed. Empty unless the textures are heavy.
  std::map<uint64_t, int> find(const Shot& shot, const TextureNeeds& needs);

 private:
  std::map<std::pair<uint64_t, int>, double> stretches_;  // by mesh and UV set, from the last shot
};

}  // namespace limn
