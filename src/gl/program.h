#pragma once

#include <map>
#include <string>

#include "gl/objects.h"
#include "gl/uniform.h"

namespace limn::gl {

struct Sources {
  std::string vertex;
  std::string fragment;
};

/// A linked program.
class Program {
 public:
  /// A uniform whose name starts so is set by the rest of its name.
  static constexpr std::string_view flat_prefix = "limnFlat";

  /// Fails with the driver's log.
  explicit Program(const Sources& sources);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program() { glDeleteProgram(name_); }

  void use() const { glUseProgram(name_); }
  [[nodiscard]] bool has(Uniform uniform) const { return uniforms_.contains(uniform.name()); }
  [[nodiscard]] std::vector<std::string> names_of(GLenum type) const;
  [[nodiscard]] bool samples_images() const { return samples_images_; }

  /// For float uniforms of any shape, arrays too: `values` are their components in order.
  void set_floats(Uniform uniform, std::span<const float> values) const;
  template <class Floats>
  void set(Uniform uniform, const Floats& value) const {
    static_assert(std::is_trivially_copyable_v<Floats> && alignof(Floats) == alignof(float) &&
                  !std::is_integral_v<Floats>);
    set_floats(uniform, {reinterpret_cast<const float*>(&value), floats_in<Floats>});
  }
  void set_int(Uniform uniform, int value) const;
  void bind(Uniform uniform, const Texture& texture, GLuint sampler = 0) const;
  void bind(Uniform uniform, const BufferTexture& table) const;

 private:
  struct Active {
    GLint location;
    GLenum type;
    GLuint unit;
  };

  void find_uniforms();
  void bind(Uniform uniform, GLenum target, GLuint texture, GLuint sampler) const;

  GLuint name_;
  bool samples_images_ = false;
  std::map<std::string, Active, std::less<>> uniforms_;
};

}  // namespace limn::gl
