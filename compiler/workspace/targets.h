#pragma once

#include <string>
#include <vector>

#include "compiler/source/file_system.h"
#include "compiler/source/result.h"
#include "compiler/workspace/input.h"

// What a list of paths stands for. A hook passes whichever files changed, and leaves it to confc to find the
// configurations that they belong to.
namespace confc::workspace {

// The configurations that the paths belong to, each once and in order: a folder gives those in or below it,
// and an included fragment those that include it. Any other file stands for itself, or is skipped.
std::vector<std::string> lint_targets(const FileSystem& files, const std::vector<std::string>& paths,
                                      const Overrides& overrides, bool skip_others);

// The specs that the paths name, each once; a folder gives its cluster.yaml. Any other file is an error, or
// with `find_owners` stands for the nearest spec in or above its folder, if there is one.
Result<std::vector<std::string>> spec_targets(const FileSystem& files, const std::vector<std::string>& paths,
                                              bool find_owners);

}  // namespace confc::workspace
