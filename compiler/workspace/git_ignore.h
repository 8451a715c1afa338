#pragma once

#include <string>

#include "compiler/source/file_system.h"

namespace confc::workspace {

// Whether `git add` would take the file: it lies in a work tree, and neither a .gitignore nor info/exclude
// rules it out. The user's own settings are not read, so in doubt it would.
bool git_would_add(const FileSystem& files, const std::string& path);

}  // namespace confc::workspace
