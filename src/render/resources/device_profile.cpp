#include "render/resources/device_profile.h"

#include <cstdlib>

namespace limn {

DeviceProfile DeviceProfile::of(std::string_view renderer) {
  const char* chosen = std::getenv("LIMN_PROFILE");
  if (!(chosen != nullptr ? chosen : renderer).starts_with("llvmpipe")) return {};
  return {.flattens_uniforms = true,
          .discards_to_compile_once = true,
          .compiles_in_samplers = true,
          .list_width = 64,  // one of its tiles
          .list_rows = 2048,
          .band_fragments = 48'000,  // these two stay in the processor's cache
          .strip_rows = 8,
          .faces_a_call = size_t{1} << 15};  // its threads fill one call's triangles while the next call's are set up
}

}  // namespace limn
