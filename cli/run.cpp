#include <algorithm>
#include <ostream>
#include <utility>

#include <fmt/format.h>

#include "cli/arguments.h"
#include "cli/command.h"
#include "cli/disk.h"
#include "cli/git/operands.h"
#include "cli/help.h"
#include "cli/render/diagnostics.h"
#include "compiler/source/text.h"

namespace confc::cli {
namespace {

bool asks_for_help(const std::string& word) { return word == "--help" || word == "-h"; }

Result<const Command*> find_command(const std::string& name) {
  std::vector<std::string_view> names;
  for (const Command* command : all_commands()) {
    if (command->name == name) return command;
    names.push_back(command->name);
  }
  names.emplace_back("--version");
  return fail({.cause = fmt::format("unknown command `{}`", name),
               .remedy = suggestion(name, names, "The command comes first, and `confc --help` lists them.")});
}

Result<Exit> dispatch(std::vector<std::string> words, Console& console) {
  if (words.empty()) {
    console.err << help_text();
    return Exit::bad_input;
  }
  if (words.front() == "--version") {
    console.out << "confc " CONFC_VERSION "\n";
    return Exit::ok;
  }
  if (asks_for_help(words.front()) || words.front() == "help") {
    if (words.size() == 1) {
      console.out << help_text();
      return Exit::ok;
    }
    words = {words[1], "--help"};
  }
  const auto command = find_command(words.front());
  if (!command) return fail(command.error());
  words.erase(words.begin());
  if (std::any_of(words.begin(), std::ranges::find(words, "--"), asks_for_help)) {
    console.out << help_text(**command);
    return Exit::ok;
  }
  auto arguments = parse_arguments(**command, std::move(words));
  if (arguments)
    return open_revisions(*arguments, disk_alone()).and_then([&] {
      return (*command)->run(*arguments, console);
    });
  if (arguments.error().remedy.empty()) arguments.error().remedy = "Usage: " + usage_of(**command);
  return fail(arguments.error());
}

}  // namespace

Exit run(std::vector<std::string> words, Console& console) {
  const auto status = dispatch(std::move(words), console);
  if (status) return *status;
  print_error(console, status.error());
  return Exit::bad_input;
}

}  // namespace confc::cli
