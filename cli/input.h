#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/disk.h"
#include "compiler/workspace/input.h"

// From a command line to the workspace.
namespace confc::cli {

using workspace::Input;

// `own` followed by the options of every command that reads a CONFIG: --slurm-version, --config-dir and
// --set.
std::vector<Option> with_input_options(std::vector<Option> own);
// What those options say.
Result<workspace::Overrides> overrides_of(const Arguments& arguments);

// workspace::load_input and load_whole_input, for a CONFIG operand.
Result<Input> read_input(const std::string& path, const Arguments& arguments);
Result<Input> read_whole_input(const std::string& path, const Arguments& arguments);

}  // namespace confc::cli
