#pragma once

#include <string>

#include "compiler/workspace/input.h"

namespace confc::workspace {

// The settings of a folder's .confc.yaml, with the overrides laid over them.
Result<Project> project_for(const FileSystem& files, const std::string& folder, const Overrides& overrides);

LoadOptions load_options_of(const Project& project);

}  // namespace confc::workspace
