#include "render/resources/programs.h"

#include <set>

#include "base/error.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "gl/flat_uniforms.h"
#include "render/resources/custom_glsl.h"

namespace limn {
namespace {

const std::map<std::string_view, std::string_view>& shader_files() {
  static const std::map<std::string_view, std::string_view> files = {
#include "shaders.inc"
  };
  return files;
}

constexpr std::string_view preamble = R"(#version 320 es
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler2DShadow;
precision highp samplerBuffer;
precision highp usamplerBuffer;
)";

/// Appends a file with its includes, each once.
void expand(std::string_view name, std::set<std::string_view>& seen, std::string& source) {
  if (!seen.insert(name).second) return;
  constexpr std::string_view directive = "#include \"";
  std::string_view rest = shader_files().at(name);
  for (size_t at = rest.find(directive); at != std::string_view::npos; at = rest.find(directive)) {
    source += rest.substr(0, at);
    rest.remove_prefix(at + directive.size());
    expand(rest.substr(0, rest.find('"')), seen, source);
    rest.remove_prefix(rest.find('"') + 1);
  }
  source += rest;
}

std::string source_of(std::string_view name, std::string source) {
  std::set<std::string_view> seen;
  expand(name, seen, source);
  return source;
}

}  // namespace

Defines& Defines::add(std::string_view name, std::string_view value) {
  text_.append("#define ").append(name).append(" ").append(value).append("\n");
  return *this;
}

const gl::Program& Programs::use(const char* vertex, const char* fragment, const Defines& defines,
                                 const CustomShader* custom) {
  const gl::Program& program = compiled(vertex, fragment, defines, custom);
  if (last_to_sample_ != nullptr && last_to_sample_ != &program && program.has("u_fragments")) reset_samplers();
  if (program.samples_images() && profile_.compiles_in_samplers) last_to_sample_ = &program;
  program.use();
  return program;
}

/// Where a shader reads a table, Mesa keeps the sampler that an earlier shader had in that slot, and llvmpipe compiles
/// anew for each such leftover. Its cache would then serve only runs that draw things in the same order.
void Programs::reset_samplers() {
  const int slots = std::min(gl::integer(GL_MAX_TEXTURE_IMAGE_UNITS), 32);
  compiled("fullscreen.vert", "resources/reset.frag", Defines().add("SLOTS", slots), nullptr).use();
  glActiveTexture(GL_TEXTURE0);
  glBindTexture(GL_TEXTURE_2D, 0);
  glBindSampler(0, 0);
  glDrawArrays(GL_TRIANGLES, 0, 1);
  last_to_sample_ = nullptr;
}

gl::Sources Programs::sources_of(const Recipe& recipe) const {
  std::string fragment = source_of(recipe.fragment, recipe.defines);
  if (!recipe.custom_code.empty())
    fragment = with_custom_code(fragment, recipe.custom_declarations, recipe.custom_code);
  const gl::Sources sources{.vertex = std::string(preamble) + source_of(recipe.vertex, recipe.defines),
                            .fragment = std::string(preamble) + fragment};
  const bool flattens = profile_.flattens_uniforms && recipe.vertex == "fullscreen.vert";
  return flattens ? gl::with_flat_uniforms(sources, gl::Program(sources)) : sources;
}

const gl::Program& Programs::compiled(const char* vertex, const char* fragment, const Defines& defines,
                                      const CustomShader* custom) {
  const Recipe recipe{.vertex = vertex,
                      .fragment = fragment,
                      .defines = defines.text(),
                      .sampler_state = profile_.compiles_in_samplers ? defines.sampler_state() : "",
                      .custom_declarations = custom != nullptr ? declarations_for(*custom) : "",
                      .custom_code = custom != nullptr ? custom->source->code : ""};
  if (const auto found = programs_.find(recipe); found != programs_.end()) return found->second;
  const Stopwatch stopwatch("compile");
  try {
    return programs_.try_emplace(recipe, sources_of(recipe)).first->second;
  } catch (const Error& error) {
    if (custom != nullptr) bad_input("{}", explain_compile_error(error.what(), *custom->source));
    fail(Status::Device, "the device cannot compile {}: {}", fragment, error.what());
  }
}

void Programs::trim() {
  constexpr size_t most = 200;
  if (programs_.size() <= most) return;
  programs_.clear();
  last_to_sample_ = nullptr;
}

void draw_fullscreen() { glDrawArrays(GL_TRIANGLES, 0, 3); }

}  // namespace limn
