#include "cli/arguments.h"

#include <algorithm>
#include <map>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/help.h"
#include "compiler/source/text.h"

namespace confc::cli {
namespace {

std::map<std::string, CLI::Option*> declare(CLI::App& app, const Command& command) {
  std::map<std::string, CLI::Option*> declared;
  for (const Operand& operand : operands_of(command)) {
    // CLI11 refuses some characters in a name, and the name appears only in our own messages.
    CLI::Option* added = app.add_option(fmt::format("operand{}", declared.size()));
    if (operand.repeats) added->expected(1, -1)->allow_extra_args();
    declared[std::string(operand.name)] = added;
  }
  for (const Option& option : options_of(command)) {
    const std::string names =
        option.letter != 0 ? fmt::format("-{},{}", option.letter, option.name) : std::string(option.name);
    CLI::Option* added =
        option.value.empty() ? app.add_flag(names)->disable_flag_override() : app.add_option(names);
    declared[std::string(option.name)] = added->take_all();
  }
  return declared;
}

std::string advice_on_option(const Command& command, const std::string& name) {
  std::vector<std::string_view> names;
  for (const Option& option : options_of(command)) {
    names.push_back(option.name);
    if (!name.starts_with("--") || name.size() < 5) continue;
    // Suggests --slurm-version for --version, and --format json for --json.
    if (option.name.ends_with(name.substr(1))) return fmt::format("Did you mean `{}`?", option.name);
    if (std::ranges::count(option.choices, name.substr(2)) > 0)
      return fmt::format("Did you mean `{} {}`?", option.name, name.substr(2));
  }
  return suggestion(name, names,
                    command.rest.empty() ? fmt::format("`confc {} --help` lists the options.", command.name)
                                         : fmt::format("{} go after `--`.", command.rest));
}

tl::unexpected<Error> refuse_extra(const Command& command, const std::string& word) {
  if (!word.starts_with('-')) return fail(fmt::format("unexpected `{}`", word));
  const std::string name = word.substr(0, word.find('='));
  return fail({.cause = fmt::format("unknown option `{}`", name), .remedy = advice_on_option(command, name)});
}

// CLI11 begins with the option's name when a value is missing or unwanted, but the rest is cryptic.
std::string mismatch_of(const Command& command, std::string_view what) {
  for (const Option& option : options_of(command)) {
    const std::string_view subject = what.substr(0, what.find_first_of(": "));
    if (subject != option.name && subject != option.name.substr(2)) continue;
    return option.value.empty() ? fmt::format("{} takes no value", option.name)
                                : fmt::format("{} needs its {}", option.name, option.value);
  }
  return std::string(what);
}

Result<void> validate(const Command& command, const Arguments& arguments) {
  for (const Operand& operand : operands_of(command)) {
    if (operand.required && !arguments.has(operand.name))
      return fail(fmt::format("{} is missing", operand.name));
  }
  for (const Option& option : options_of(command)) {
    const auto values = arguments.values(option.name);
    // Silently taking the last --nodes would leave hosts out of a rollout.
    if (!option.repeats &&
        std::ranges::any_of(values, [&](const auto& value) { return value != values.front(); })) {
      return fail(fmt::format("{} is given twice", option.name));
    }
    for (const std::string& value : values) {
      if (option.choices.empty() || std::ranges::count(option.choices, value) > 0) continue;
      return fail(fmt::format("{} takes {}, not `{}`", option.name, fmt::join(option.choices, ", "), value));
    }
  }
  return {};
}

}  // namespace

Result<Arguments> parse_arguments(const Command& command, std::vector<std::string> words) {
  Arguments arguments;
  if (const auto dashes = std::ranges::find(words, "--"); dashes != words.end() && !command.rest.empty()) {
    arguments.rest.assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  const auto declared = declare(app, command);
  try {
    std::ranges::reverse(words);
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    return fail(mismatch_of(command, error.what()));
  }
  for (const std::string& word : app.remaining()) {
    if (word != "--") return refuse_extra(command, word);
  }
  for (const auto& [name, option] : declared) {
    if (option->count() == 0) continue;
    arguments.given[name] =
        option->get_expected_max() == 0 ? std::vector<std::string>{""} : option->results();
  }
  if (const auto valid = validate(command, arguments); !valid) return fail(valid.error());
  return arguments;
}

}  // namespace confc::cli
