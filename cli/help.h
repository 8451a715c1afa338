#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/command.h"

namespace confc::cli {

std::vector<Operand> operands_of(const Command& command);
std::vector<Option> options_of(const Command& command);

std::string usage_of(const Command& command);   // "confc diff OLD NEW [options]"
std::string option_help(const Option& option);  // with its choices
std::string help_text(const Command& command);
std::string help_text();

// Breaks paragraphs at 80 columns. Indented lines stay as they are.
std::string wrapped(std::string_view text, std::size_t indent = 0);

}  // namespace confc::cli
