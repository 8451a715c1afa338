#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/file_system.h"

// Patterns of paths as glob(7) reads them, which is how Slurm reads Prolog=/etc/slurm/prolog.d/*.
namespace confc {

bool is_glob(std::string_view path);

// No wildcard matches a slash, or the dot that begins a name.
bool glob_matches(const std::string& pattern, const std::string& path);

// What a pattern may match below `folder`, named as the pattern is. A part without a wildcard is not looked
// up.
std::vector<std::string> expand_glob(const FileSystem& files, const std::string& folder,
                                     const std::string& pattern);

}  // namespace confc
