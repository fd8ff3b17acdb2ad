#pragma once

#include <map>

#include "gl/program.h"
#include "render/resources/device_profile.h"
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
    state_ += more.state_;
    return *this;
  }
  /// Describes the state of a sampler, for a device that compiles it in.
  void add_sampler_state(std::string_view state) { state_ += state; }
  [[nodiscard]] const std::string& sampler_state() const { return state_; }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
  std::string state_;
};

/// Compiles each variant of the embedded shaders when it is first needed.
class Programs {
 public:
  explicit Programs(const DeviceProfile& profile) : profile_(profile) {}

  /// Makes the program current. `custom` is appended to the fragment shader; its errors are bad input.
  const gl::Program& use(const char* vertex, const char* fragment, const Defines& defines,
                         const CustomShader* custom = nullptr);
  /// Forgets them all if there are very many, as after a long batch of custom shaders.
  void trim();

 private:
  /// All that a program is made from.
  struct Recipe {
    std::string_view vertex;
    std::string_view fragment;
    std::string defines;
    std::string sampler_state;
    std::string custom_declarations;
    std::string custom_code;

    // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that orderings are compared with for a pointer.
    auto operator<=>(const Recipe&) const = default;
  };

  const gl::Program& compiled(const char* vertex, const char* fragment, const Defines& defines,
                              const CustomShader* custom);
  [[nodiscard]] gl::Sources sources_of(const Recipe& recipe) const;
  void reset_samplers();

  DeviceProfile profile_;
  std::map<Recipe, gl::Program> programs_;
  const gl::Program* last_to_sample_ = nullptr;  // since the last reset
};

/// Draws one triangle over the viewport, for a program with fullscreen.vert.
void draw_fullscreen();

}  // namespace limn
