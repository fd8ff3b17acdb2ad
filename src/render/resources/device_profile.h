#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace limn {

/// All that is tuned for one kind of device, or works around its driver. None of it changes a picture. The defaults
/// suit a GPU, which wants few, large calls and waits long for each read-back.
struct DeviceProfile {
  /// Passes a fragment shader's uniforms as flat varyings; see gl/flat_uniforms.h.
  bool flattens_uniforms = false;
  /// Gives the shaders of short jobs a `discard` that never happens. Of a shader that cannot discard, llvmpipe compiles
  /// a second copy, which runs a tenth faster.
  bool discards_to_compile_once = false;
  /// llvmpipe compiles the samplers' state into a shader. Its disk cache serves a later run only if each state has a
  /// program of its own, and no state is left over from an earlier program.
  bool compiles_in_samplers = false;

  uint32_t list_width = 512;         // of the rows that points to shade are packed into
  uint32_t list_rows = 4096;         // how many of them are shaded at once
  size_t band_fragments = SIZE_MAX;  // how many are collected before they are shaded
  int strip_rows = 1 << 16;          // how many rows of pixels' ids are read back at once
  size_t faces_a_call = size_t{1} << 26;

  /// For the device that has this GL_RENDERER, unless the environment variable LIMN_PROFILE is `gpu` or `llvmpipe`.
  static DeviceProfile of(std::string_view renderer);
};

}  // namespace limn
