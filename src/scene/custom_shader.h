#pragma once

#include <map>
#include <set>

#include "scene/texture.h"

namespace limn {

/// The user's own GLSL, parsed.
struct ShaderSource {
  /// `uniforms` are the names that limn declares for it, besides `time` and `resolution`.
  ShaderSource(std::string_view text, std::string name, const std::set<std::string>& uniforms);

  std::string code;  // with the lines blanked that limn writes itself
  std::string file;  // what compile errors name
  bool has_vertex = false;
  bool has_surface = false;
  bool has_pixel = false;
  bool may_read_time = false;
};

/// A source with the values that it is given.
struct CustomShader {
  std::shared_ptr<const ShaderSource> source;
  std::map<std::string, std::vector<float>> uniforms;
  std::map<std::string, TextureUse> textures;
};

/// What every custom shader may read.
struct ShaderGlobals {
  float time = 0;
  vec2 resolution{0};

  bool operator==(const ShaderGlobals&) const = default;
};

}  // namespace limn
