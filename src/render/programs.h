#pragma once

#include <unordered_map>

#include "gl/program.h"
#include "scene/material.h"

namespace limn {

/// The macros that specialise a shader.
class Defines {
 public:
  Defines& add(std::string_view name, std::string_view value = "");
  Defines& add(std::string_view name, size_t value) { return add(name, std::to_string(value)); }
  Defines& add_if(bool condition, std::string_view name) { return condition ? add(name) : *this; }
  Defines& add(const Defines& more) {
    text_ += more.text_;
    state_.add(more.state());
    return *this;
  }
  /// Asks for a program of its own for GL state that llvmpipe compiles in. Its disk cache takes a further run to learn
  /// each further state of one program.
  void add_state(const Hash& state) { state_.add(state.value()); }
  [[nodiscard]] uint64_t state() const { return state_.value(); }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
  Hash state_;
};

/// Compiles each variant of the embedded shaders when it is first needed.
class Programs {
 public:
  /// Makes the program current. `custom` is appended to the fragment shader; its errors are bad input.
  const gl::Program& use(const char* vertex, const char* fragment, const Defines& defines,
                         const CustomShader* custom = nullptr);
  /// Forgets them all if there are very many, as after a long batch of custom shaders.
  void trim();

 private:
  const gl::Program& compiled(const char* vertex, const char* fragment, const Defines& defines,
                              const CustomShader* custom);
  void reset_samplers();

  std::unordered_map<uint64_t, gl::Program> programs_;
  const gl::Program* last_to_sample_ = nullptr;  // since the last reset
};

/// Draws one triangle over the viewport, for a program with cover.vert.
void draw_cover();

}  // namespace limn
