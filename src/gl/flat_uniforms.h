#pragma once

#include "gl/program.h"

namespace limn::gl {

/// Rewrites a program so that its fragment shader gets as many of its uniforms as fit through flat varyings. Its
/// results and its uniforms' names stay the same. llvmpipe gathers each float of a fragment shader's uniform lane by
/// lane, in twenty instructions, but loads a varying in one.
///
/// `linked` is the program as it is, whose vertex shader has no varyings and ends with main().
Sources with_flat_uniforms(Sources sources, const Program& linked);

}  // namespace limn::gl
