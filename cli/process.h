#pragma once

#include <string>
#include <vector>

#include "compiler/source/result.h"

// Programs of this machine. None is given anything to read.
namespace confc::cli {

// All that it prints goes to standard error. The cause of a failure follows the program's name.
Result<void> run_program(std::vector<std::string> command);

// What it prints, up to max_file_bytes. The cause of a failure is its own complaint, where it has one.
Result<std::string> output_of(std::vector<std::string> command);

}  // namespace confc::cli
