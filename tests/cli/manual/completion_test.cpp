// The shell completions are made from the descriptions that --help prints.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "cli/help.h"
#include "compiler/schema/release.h"
#include "tests/support/folder.h"

namespace confc::cli {
namespace {

std::string offered_values(const Option& option) {
  std::vector<std::string_view> values = option.choices;
  if (option.value == "RELEASE") {
    for (const Release release : all_releases) values.push_back(to_string(release));
  }
  return fmt::format("{}", fmt::join(values, " "));
}

// For use between single quotes, inside the [ ] of _arguments.
std::string zsh_text(std::string_view text) {
  std::string result;
  for (const char c : text) {
    result += c == '\''                          ? "'\\''"
              : c == '[' || c == ']' || c == ':' ? std::string{'\\', c}
                                                 : std::string(1, c);
  }
  return result;
}

TEST(Manual, BashCompletionIsCurrent) {
  std::string commands;
  std::string values;
  std::string options;
  for (const Command* command : all_commands()) {
    commands += fmt::format("{} ", command->name);
    std::string names;
    for (const Option& option : options_of(*command)) {
      names += fmt::format("{} ", option.name);
      if (const std::string offered = offered_values(option); !offered.empty()) {
        values += fmt::format("  {}:{}:*) words='{}' ;;\n", command->name, option.name, offered);
      }
    }
    options += fmt::format("  {}:*:-*) words='{}--help' ;;\n", command->name, names);
  }
  test::expect_generated("completions/confc.bash", fmt::format(R"(# shellcheck shell=bash
# Generated from the commands' descriptions.
_confc() {{
  local words=
  case ${{COMP_WORDS[1]}}:$3:$2 in
{}{}  esac
  [ "$COMP_CWORD" != 1 ] || words='{}--help --version'
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _confc confc
)",
                                                               values, options, commands));
}

TEST(Manual, ZshCompletionIsCurrent) {
  std::string commands;
  std::string cases;
  for (const Command* command : all_commands()) {
    commands += fmt::format("  '{}:{}'\n", command->name, zsh_text(command->summary));
    cases += fmt::format("{}) _arguments \\\n", command->name);
    for (const Option& option : options_of(*command)) {
      const std::string offered = offered_values(option);
      const std::string value =
          fmt::format(":{}:{}", zsh_text(option.value), offered.empty() ? "_files" : "(" + offered + ")");
      cases += fmt::format("  '{}{}[{}]{}' \\\n", option.repeats ? "*" : "", option.name,
                           zsh_text(option.help), option.value.empty() ? "" : value);
    }
    cases += "  '*:file:_files' ;;\n";
  }
  test::expect_generated("completions/_confc", fmt::format(R"(#compdef confc
# Generated from the commands' descriptions.
local -a subcommands=(
{})
if ((CURRENT == 2)); then
  _describe command subcommands
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                                                           commands, cases));
}

}  // namespace
}  // namespace confc::cli
