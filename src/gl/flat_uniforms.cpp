#include "gl/flat_uniforms.h"

#include <array>

#include "base/error.h"
#include "base/text.h"

namespace limn::gl {
namespace {

struct Shape {
  GLenum type;
  const char* name;
  int whole_rows;  // as GLSL ES packs varyings: single numbers fill the gaps, and a matrix counts as a square one
  int numbers;
};

// The smallest come first, as they save most for their room.
constexpr std::array shapes = {
    Shape{GL_INT, "int", 0, 1},          Shape{GL_FLOAT, "float", 0, 1},         Shape{GL_FLOAT_VEC2, "vec2", 1, 2},
    Shape{GL_FLOAT_VEC3, "vec3", 1, 3},  Shape{GL_FLOAT_VEC4, "vec4", 1, 4},     Shape{GL_FLOAT_MAT3, "mat3", 3, 9},
    Shape{GL_FLOAT_MAT4, "mat4", 4, 16}, Shape{GL_FLOAT_MAT3x2, "mat3x2", 3, 9},
};

}  // namespace

Sources with_flat_uniforms(Sources sources, const Program& linked) {
  int rows_left = integer(GL_MAX_VARYING_VECTORS) - 1;  // some drivers count gl_FragCoord
  int numbers_left = 4 * rows_left;
  std::string declarations;
  std::string copies;
  for (const Shape& shape : shapes) {
    for (const std::string& name : linked.names_of(shape.type)) {
      const std::string declaration = fmt::format("uniform {} {};", shape.name, name);
      // A name that a macro stands for is not the one that is declared.
      const bool is_plain = sources.fragment.find(declaration) != std::string::npos &&
                            sources.fragment.find(fmt::format("#define {} ", name)) == std::string::npos;
      if (!is_plain || shape.whole_rows > rows_left || shape.numbers > numbers_left) continue;
      rows_left -= shape.whole_rows;
      numbers_left -= shape.numbers;
      sources.fragment = replace_all(std::move(sources.fragment), declaration, "flat in" + declaration.substr(7));
      declarations += fmt::format("uniform {0} {1}{2}; flat out {0} {2};\n", shape.name, Program::flat_prefix, name);
      copies += fmt::format("{1} = {0}{1};\n", Program::flat_prefix, name);
    }
  }
  sources.vertex.insert(sources.vertex.rfind('}'), copies).insert(sources.vertex.rfind("void main"), declarations);
  return sources;
}

}  // namespace limn::gl
