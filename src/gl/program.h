#pragma once

#include <map>
#include <string>

#include "gl/objects.h"

namespace limn::gl {

struct Sources {
  std::string vertex;
  std::string fragment;
};

/// A linked program. Setting a uniform that the compiler has dropped does nothing.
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
  [[nodiscard]] bool has(std::string_view name) const { return uniforms_.contains(name); }
  [[nodiscard]] std::vector<std::string> names_of(GLenum type) const;
  [[nodiscard]] bool samples_images() const { return samples_images_; }

  /// For float uniforms of any shape, arrays too: `values` are their components in order.
  void set_floats(std::string_view name, std::span<const float> values) const;
  template <class Floats>
  void set(std::string_view name, const Floats& value) const {
    static_assert(std::is_trivially_copyable_v<Floats> && alignof(Floats) == alignof(float) &&
                  !std::is_integral_v<Floats>);
    set_floats(name, {reinterpret_cast<const float*>(&value), floats_in<Floats>});
  }
  void set_int(std::string_view name, int value) const;
  void bind(std::string_view name, const Texture& texture, GLuint sampler = 0) const;
  void bind(std::string_view name, const Table& table) const;

 private:
  struct Uniform {
    GLint location;
    GLenum type;
    GLuint unit;
  };

  void find_uniforms();
  void bind(std::string_view name, GLenum target, GLuint texture, GLuint sampler) const;

  GLuint name_;
  bool samples_images_ = false;
  std::map<std::string, Uniform, std::less<>> uniforms_;
};

}  // namespace limn::gl
