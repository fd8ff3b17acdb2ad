#include "render/resources/custom_glsl.h"

#include <set>

#include "base/error.h"
#include "base/text.h"

namespace limn {
namespace {

constexpr int first_line = 100'001;  // drivers agree on line numbers, but not on how they show source strings

bool is_word(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

/// The names that follow a type outside any brackets: functions, constants, variables and structures.
std::set<std::string> global_names(std::string_view source) {
  std::set<std::string> names;
  int depth = 0;
  bool after_word = false;
  for (size_t at = 0; at < source.size(); ++at) {
    const std::string_view rest = source.substr(at);
    if (rest.starts_with("//") || rest.starts_with('#') || rest.starts_with("/*")) {
      at = std::min(source.find(rest.starts_with("/*") ? "*/" : "\n", at), source.size());
    } else if (is_word(rest[0])) {
      const size_t length = std::ranges::find_if_not(rest, is_word) - rest.begin();
      const std::string_view next = trimmed(rest.substr(length, 16));
      if (depth == 0 && after_word && !next.empty() && !is_word(next[0])) names.emplace(rest.substr(0, length));
      after_word = true;
      at += length - 1;
    } else if (std::isspace(static_cast<unsigned char>(rest[0])) == 0) {
      depth += int(rest[0] == '(' || rest[0] == '{') - int(rest[0] == ')' || rest[0] == '}');
      after_word = false;
    }
  }
  return names;
}

}  // namespace

std::string declare_map(const std::string& name, const TextureUse& use) {
  const bool moves = use.offset != vec2(0) || use.rotation != 0 || use.scale != vec2(1);
  return fmt::format(
      "uniform sampler2D u_{0}; uniform vec2 u_{0}Size; uniform mat3x2 u_{0}Transform; "
      "vec4 {0}(Uv u_uv) {{ return readMap{1}(u_{0}, u_{0}Size, {2}); }} ",
      name, use.anisotropic ? "Anisotropic" : "",
      moves ? fmt::format("transformedUv(u_uv, u_{}Transform)", name) : "u_uv");
}

std::string declarations_for(const CustomShader& custom) {
  std::string text = "uniform float time;\nuniform vec2 resolution;\n";
  for (const auto& [name, values] : custom.uniforms) {
    text += fmt::format("uniform {} {};\n", values.size() == 1 ? "float" : fmt::format("vec{}", values.size()), name);
  }
  for (const auto& [name, use] : custom.textures) {
    text += declare_map("user_" + name, use);
    text += fmt::format("vec4 {0}(vec2 u_at) {{ return user_{0}(Uv(u_at, currentUv.dx, currentUv.dy)); }}\n", name);
  }
  return text;
}

std::string with_custom_code(const std::string& source, const std::string& declarations, const std::string& code) {
  const std::set<std::string> ours = global_names(replace_all(source, "#define DECLARE_", ";"));
  std::string renames;
  std::string restores;
  for (const std::string& name : global_names(declarations + code)) {
    if (!ours.contains(name) || name == "vertex" || name == "surface" || name == "pixel" || name == "main") continue;
    renames += fmt::format("#define {0} limn_{0}\n", name);
    restores += fmt::format("#undef {}\n", name);
  }
  return fmt::format("{}{}\n{}{}#line {}\n{}", renames, source, restores, declarations, first_line, code);
}

std::string explain_compile_error(std::string_view log, const ShaderSource& custom) {
  // Mesa writes "0:100003(7): error: ...", and NVIDIA "0(100003) : error ...".
  const std::string_view first = split(log.substr(log.rfind('\n', log.find("error")) + 1), "\n")[0];
  const size_t digits = std::min(first.find_first_of(":("), first.size() - 1) + 1;
  const int line =
      parse_number<int>(first.substr(digits, first.find_first_not_of("0123456789", digits) - digits)).value_or(0);
  const std::string_view message = first.substr(std::min(first.find("error"), first.size()));
  if (line < first_line) return fmt::format("{}: {}", custom.file, message.empty() ? first : message);
  const bool is_inline = custom.file.find(": /") != std::string::npos;
  return fmt::format(fmt::runtime(is_inline ? "{}: line {} of the source: {}" : "{}:{}: {}"), custom.file,
                     line - first_line + 1, message);
}

}  // namespace limn
