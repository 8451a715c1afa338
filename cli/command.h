#pragma once

#include <functional>
#include <iosfwd>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/result.h"

namespace confc::cli {

enum class Exit {
  ok = 0,
  no = 1,            // lint errors, differences, drift, a job rejected, a rollout refused or rolled back
  bad_input = 2,     // bad usage or unreadable input
  needs_person = 3,  // the fleet is in a state that confc could not mend
};

struct Option {
  std::string_view name;   // "--output"
  std::string_view value;  // its name in the help, such as "DIR"; empty for a flag
  std::string_view help;
  char letter = 0;  // 'o' for -o
  bool repeats = false;
  std::vector<std::string_view> choices;  // the values allowed, when there are few
  std::string_view group;                 // its heading in the help; empty for a command's own options
};

struct Operand {
  std::string_view name;  // "CONFIG"
  std::string_view help;
  bool required = true;
  bool repeats = false;
};

struct Arguments {
  // By the name of the option or operand. A flag has one empty value.
  std::map<std::string, std::vector<std::string>, std::less<>> given;
  std::vector<std::string> rest;  // what follows `--`, for a command that takes it

  bool has(std::string_view name) const;
  std::string value(std::string_view name, std::string_view fallback = {}) const;
  std::optional<std::string> find(std::string_view name) const;
  std::vector<std::string> values(std::string_view name) const;
  // A whole number, or an error that names the option.
  Result<unsigned long> number(std::string_view name, unsigned long fallback) const;
};

struct Console {
  std::istream& in;
  std::ostream& out;
  std::ostream& err;
  bool colour = false;           // `out` is a terminal and NO_COLOR is unset
  bool terminal = false;         // `err` is a terminal, so progress may redraw
  std::size_t width = 0;         // of the terminal that `out` is; otherwise 0
  bool status_is_final = false;  // it tells what was done, so a failure to write `out` must not change it
  // What is slow to take apart, and lives as long as the console. The program leaves it to the system.
  std::vector<std::shared_ptr<void>> keepsakes{};
};

// A command is one file in commands/: lint.cpp defines `extern const Command lint_command`.
// Its help, manual page and completions all come from this description.
struct Command {
  std::string_view name;
  std::string_view summary;      // one line
  std::string_view description;  // paragraphs
  std::string_view example;      // command lines
  std::vector<Operand> (*operands)() = nullptr;
  std::vector<Option> (*options)() = nullptr;
  std::string_view rest;  // the name of what may follow `--`; empty when nothing may
  // An error is printed, and ends the program with Exit::bad_input.
  Result<Exit> (*run)(const Arguments&, Console&) = nullptr;
};

std::span<const Command* const> all_commands();

// --format, whose default is the first choice.
Option format_option(std::vector<std::string_view> choices = {"text", "json"});

// Parses a command line, without the program's name, and runs it.
Exit run(std::vector<std::string> words, Console& console);

}  // namespace confc::cli
