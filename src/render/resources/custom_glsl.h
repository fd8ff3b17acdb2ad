#pragma once

#include "scene/material.h"

namespace limn {

/// One line of GLSL: `vec4 name(Uv)`, and the uniforms that Textures::bind sets.
std::string declare_map(const std::string& name, const TextureUse& use);

/// The GLSL that declares a custom shader's uniforms and textures.
std::string declarations_for(const CustomShader& custom);

/// Our source and then the user's. Any of our names that the user declares too is renamed out of the way.
std::string with_custom_code(const std::string& source, const std::string& declarations, const std::string& code);

/// Rewrites a driver's log so that it names the user's file and lines.
std::string explain_compile_error(std::string_view log, const ShaderSource& custom);

}  // namespace limn
