#include "cli/help.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/source/text.h"

namespace confc::cli {
namespace {

constexpr std::size_t page_width = 80;
constexpr std::size_t help_column = 28;

std::string help_entry(const std::string& name, std::string_view help) {
  std::string text = wrapped(help, help_column);
  if (name.size() + 4 > help_column || text.empty()) return fmt::format("  {}\n{}", name, text);
  return text.replace(2, name.size(), name);
}

}  // namespace

std::string wrapped(std::string_view text, std::size_t indent) {
  std::string result;
  std::string line;
  const auto end_line = [&] {
    if (!line.empty()) result += std::string(indent, ' ') + line + '\n';
    line.clear();
  };
  if (trim(text).empty()) return result;
  for (const std::string_view source : split_fields(trim(text), '\n')) {
    if (source.empty() || source.starts_with(' ') || source.starts_with("- ")) end_line();
    if (source.empty() || source.starts_with(' ')) {
      result += fmt::format("{}\n", source);
      continue;
    }
    for (const std::string_view word : split(source, " ")) {
      if (indent + line.size() + 1 + word.size() > page_width) end_line();
      line += fmt::format("{}{}", line.empty() ? "" : " ", word);
    }
  }
  end_line();
  return result;
}

std::vector<Operand> operands_of(const Command& command) {
  return command.operands != nullptr ? command.operands() : std::vector<Operand>{};
}

std::vector<Option> options_of(const Command& command) {
  std::vector<Option> options = command.options != nullptr ? command.options() : std::vector<Option>{};
  // The command's own come first, and each group stands where its first option does.
  std::vector<std::string_view> groups{""};
  for (const Option& option : options) groups.push_back(option.group);
  std::ranges::stable_sort(options, {},
                           [&](const Option& option) { return std::ranges::find(groups, option.group); });
  return options;
}

std::string usage_of(const Command& command) {
  std::string usage = fmt::format("confc {}", command.name);
  for (const Operand& operand : operands_of(command)) {
    const std::string name = fmt::format("{}{}", operand.name, operand.repeats ? "..." : "");
    usage += operand.required ? " " + name : " [" + name + "]";
  }
  if (!options_of(command).empty()) usage += " [options]";
  if (!command.rest.empty()) usage += fmt::format(" [-- {}]", command.rest);
  return usage;
}

std::string option_help(const Option& option) {
  if (option.choices.empty()) return std::string(option.help);
  return fmt::format("{} ({})", option.help, fmt::join(option.choices, ", "));
}

std::string help_text(const Command& command) {
  std::string text = fmt::format("{}\nUsage: {}\n\n{}\n", wrapped(command.summary), usage_of(command),
                                 wrapped(command.description));
  for (const Operand& operand : operands_of(command))
    text += help_entry(std::string(operand.name), operand.help);
  std::string_view group;
  for (const Option& option : options_of(command)) {
    if (std::exchange(group, option.group) != option.group) text += fmt::format("\n{}:\n", group);
    const std::string letter = option.letter != 0 ? fmt::format("-{}, ", option.letter) : "";
    text += help_entry(std::string(trim(fmt::format("{}{} {}", letter, option.name, option.value))),
                       option_help(option));
  }
  text += "\nExample:\n";
  for (const std::string_view line : split(command.example, "\n")) text += fmt::format("  {}\n", trim(line));
  return text;
}

std::string help_text() {
  std::string text =
      "confc checks, compares, previews and rolls out Slurm configurations.\n\n"
      "Usage: confc COMMAND [options]\n\n";
  for (const Command* command : all_commands())
    text += fmt::format("  {:<10}{}\n", command->name, command->summary);
  return text +
         "\n`confc COMMAND --help` describes a command, and `confc --version` names this release.\n"
         "Exit status: 0 fine, 1 the answer is no, 2 bad usage or input, 3 the fleet needs a person.\n"
         "\nExample:\n  confc lint slurm.conf\n";
}

}  // namespace confc::cli
