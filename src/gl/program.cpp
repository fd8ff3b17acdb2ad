#include "gl/program.h"

#include <array>

#include "base/error.h"
#include "base/text.h"

namespace limn::gl {
namespace {

using Log = std::array<char, 4096>;

/// Returns the log if the source does not compile.
std::string attach(GLuint program, GLenum stage, const std::string& source) {
  const GLuint shader = glCreateShader(stage);
  const char* text = source.c_str();
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  GLint compiled = 0;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  Log log{};
  if (compiled == 0) glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  glAttachShader(program, shader);
  glDeleteShader(shader);
  return log.data();
}

bool is_image_sampler(GLenum type) {
  return type == GL_SAMPLER_2D || type == GL_SAMPLER_2D_SHADOW || type == GL_UNSIGNED_INT_SAMPLER_2D;
}

bool is_sampler(GLenum type) {
  return is_image_sampler(type) || type == GL_SAMPLER_BUFFER || type == GL_UNSIGNED_INT_SAMPLER_BUFFER;
}

}  // namespace

Program::Program(const Sources& sources) : name_(glCreateProgram()) {
  std::string problem = attach(name_, GL_VERTEX_SHADER, sources.vertex);
  if (problem.empty()) problem = attach(name_, GL_FRAGMENT_SHADER, sources.fragment);
  glLinkProgram(name_);
  GLint linked = 0;
  glGetProgramiv(name_, GL_LINK_STATUS, &linked);
  if (linked == 0) {
    Log log{};
    glGetProgramInfoLog(name_, log.size(), nullptr, log.data());
    glDeleteProgram(name_);
    fail(Status::Device, "{}", trimmed(problem.empty() ? log.data() : problem.c_str()));
  }
  find_uniforms();
}

void Program::find_uniforms() {
  use();
  GLint count = 0;
  glGetProgramiv(name_, GL_ACTIVE_UNIFORMS, &count);
  GLuint units = 0;
  for (GLint i = 0; i < count; ++i) {
    std::array<char, 256> name{};
    GLint size = 0;
    GLenum type = 0;
    glGetActiveUniform(name_, i, name.size(), nullptr, &size, &type, name.data());
    const Active uniform{glGetUniformLocation(name_, name.data()), type, is_sampler(type) ? units++ : 0};
    if (is_sampler(type)) glUniform1i(uniform.location, GLint(uniform.unit));
    samples_images_ |= is_image_sampler(type);
    uniforms_[replace_all(replace_all(name.data(), "[0]", ""), flat_prefix, "")] = uniform;
  }
}

std::vector<std::string> Program::names_of(GLenum type) const {
  std::vector<std::string> names;
  for (const auto& [name, uniform] : uniforms_) {
    if (uniform.type == type) names.push_back(name);
  }
  return names;
}

void Program::set_floats(Uniform uniform, std::span<const float> values) const {
  const auto found = uniforms_.find(uniform.name());
  if (found == uniforms_.end()) return;
  const GLint location = found->second.location;
  const auto count = GLsizei(values.size());
  switch (found->second.type) {
    case GL_FLOAT_VEC2: return glUniform2fv(location, count / 2, values.data());
    case GL_FLOAT_VEC3: return glUniform3fv(location, count / 3, values.data());
    case GL_FLOAT_VEC4: return glUniform4fv(location, count / 4, values.data());
    case GL_FLOAT_MAT3x2: return glUniformMatrix3x2fv(location, count / 6, GL_FALSE, values.data());
    case GL_FLOAT_MAT3: return glUniformMatrix3fv(location, count / 9, GL_FALSE, values.data());
    case GL_FLOAT_MAT4: return glUniformMatrix4fv(location, count / 16, GL_FALSE, values.data());
    default: return glUniform1fv(location, count, values.data());
  }
}

void Program::set_int(Uniform uniform, int value) const {
  if (const auto found = uniforms_.find(uniform.name()); found != uniforms_.end())
    glUniform1i(found->second.location, value);
}

void Program::bind(Uniform uniform, GLenum target, GLuint texture, GLuint sampler) const {
  const auto found = uniforms_.find(uniform.name());
  if (found == uniforms_.end()) return;
  glActiveTexture(GL_TEXTURE0 + found->second.unit);
  glBindTexture(target, texture);
  glBindSampler(found->second.unit, sampler);
}

void Program::bind(Uniform uniform, const Texture& texture, GLuint sampler) const {
  bind(uniform, GL_TEXTURE_2D, texture.name(), sampler);
}

void Program::bind(Uniform uniform, const BufferTexture& table) const {
  bind(uniform, GL_TEXTURE_BUFFER, table.texture(), 0);
}

}  // namespace limn::gl
