#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

namespace confc::cli {

// Reads the words that follow a command's name. Only arguments.cpp sees CLI11.
Result<Arguments> parse_arguments(const Command& command, std::vector<std::string> words);

}  // namespace confc::cli
