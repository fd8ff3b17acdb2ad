#include <set>

#include "base/text.h"
#include "cli/subcommands.h"

namespace limn {
namespace {

std::string roff(const std::string& text) { return "\\&" + replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"); }

}  // namespace

std::string manual_page() {
  std::string page = ".TH LIMN 1 \"\" \"limn " LIMN_VERSION R"("
.SH NAME
limn \- render scenes and models to images and video, with no display
.SH SYNOPSIS
.B limn
[\fICOMMAND\fR] \fIINPUT\fR... [\fIOPTION\fR]...
.SH COMMANDS
)";
  for (const CommandHelp& command : command_help()) {
    page += fmt::format(".SS {}\n{}.\n", command.name, roff(command.help));
    for (const OptionHelp& option : command.options) {
      if (command.name == "batch" && option.names[0].starts_with('-')) continue;  // they are those of render
      page += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}.\n", roff(join(option.names)), roff(option.value_name),
                          roff(option.help));
    }
  }
  return page + R"(.SH EXIT STATUS
0: done. 1: the images differ. 2: bad usage or input. 3: no usable device, or it failed. 4: an output could not be written.
.SH SEE ALSO
The pages under \fIshare/doc/limn\fR, and \fBlimn schema \-\-markdown\fR for the scene format.
)";
}

std::string bash_completion() {
  std::vector<std::string> commands;
  std::string option_cases;
  std::set<std::string> value_cases;
  for (const CommandHelp& command : command_help()) {
    std::vector<std::string> names;
    for (const OptionHelp& option : command.options) {
      if (!option.names[0].starts_with('-')) continue;
      names.push_back(option.names.back());
      std::vector<std::string_view> values = split(option.value_name, "|");
      std::erase_if(values, [](std::string_view value) { return lower_case(std::string(value)) != value; });
      if (values.size() > 1)
        value_cases.insert(
            fmt::format("    {}) words='{}' ;;\n", names.back(), join({values.begin(), values.end()}, " ")));
    }
    option_cases.insert(
        0, fmt::format("      {}) words='{}' ;;\n", commands.empty() ? "*" : command.name, join(names, " ")));
    commands.push_back(command.name);
  }
  return fmt::format(R"(_limn() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} words=
  case ${{COMP_WORDS[COMP_CWORD - 1]}} in
{}  esac
  if [[ $word == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{}    esac
  elif ((COMP_CWORD == 1)); then
    words='{}'
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _limn limn
)",
                     join({value_cases.begin(), value_cases.end()}, ""), option_cases, join(commands, " "));
}

}  // namespace limn
