#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

namespace confc::cli {

// The configurations that the paths belong to, each once and in order: a folder gives those in or below it,
// and an included fragment those that include it. Any other file is taken for a slurm.conf, or skipped.
std::vector<std::string> lint_targets(const std::vector<std::string>& paths, const Arguments& arguments,
                                      bool skip_others);

}  // namespace confc::cli
