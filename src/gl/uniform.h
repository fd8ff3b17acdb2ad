#pragma once

#include <algorithm>
#include <string_view>

namespace limn::gl {

/// The name of a uniform. Setting one that a program lacks does nothing, since compilers drop those that are unused.
/// So a literal that no shader declares is refused when limn is compiled.
class Uniform {
 public:
  consteval Uniform(const char* literal) : name_(literal) {
    // NOLINTNEXTLINE(*-avoid-c-arrays): the list's length is generated too.
    constexpr std::string_view declared[] = {
#include "uniform_names.inc"
    };
    if (std::count(std::begin(declared), std::end(declared), name_) == 0) no_shader_declares_this_uniform();
  }

  /// For a uniform whose declaration is written at run time, from the same name. `name` must outlive the result.
  static Uniform generated(std::string_view name) { return Uniform(name); }

  [[nodiscard]] std::string_view name() const { return name_; }

 private:
  explicit Uniform(std::string_view name) : name_(name) {}
  static void no_shader_declares_this_uniform();

  std::string_view name_;
};

}  // namespace limn::gl
