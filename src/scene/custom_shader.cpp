#include "scene/custom_shader.h"

#include "base/text.h"

namespace limn {
namespace {

/// Users often declare what is declared for them. Blanks those lines, and what only the first line may say.
std::string without_declarations(std::string_view text, const std::set<std::string>& uniforms) {
  std::string code;
  for (const std::string_view line : split(text, "\n")) {
    std::vector<std::string_view> words = split(line.substr(0, line.find("//")), " \t;");
    std::erase(words, "");
    const std::string name(words.empty() ? "" : words.back());
    const bool declared = name == "time" || name == "resolution" || uniforms.contains(name);
    if (!line.starts_with("#version") && !(declared && words[0] == "uniform")) code += line;
    code += '\n';
  }
  return code;
}

std::string without_comments(std::string_view rest) {
  std::string code;
  while (!rest.empty()) {
    const std::string_view end = rest.starts_with("//") ? "\n" : (rest.starts_with("/*") ? "*/" : "");
    code += end.empty() ? rest[0] : ' ';
    rest.remove_prefix(end.empty() ? 1 : std::min(rest.find(end, 2), rest.size() - end.size()) + end.size());
  }
  return code;
}

}  // namespace

ShaderSource::ShaderSource(std::string_view text, std::string name, const std::set<std::string>& uniforms)
    : code(without_declarations(text, uniforms)), file(std::move(name)) {
  const std::string statements = without_comments(code);
  std::vector<std::string_view> words = split(statements, " \t\r\n(;}");
  std::erase(words, "");
  const auto defines = [&](std::string_view function) {
    const auto is_heading = [&](std::string_view type, std::string_view word) {
      return type == "void" && word == function;
    };
    return std::ranges::adjacent_find(words, is_heading) != words.end();
  };
  has_vertex = defines("vertex");
  has_surface = defines("surface");
  has_pixel = defines("pixel");
  may_read_time = statements.find("time") != std::string::npos;
}

}  // namespace limn
