#pragma once

#include <string>

#include "compiler/spec/import/import.h"
#include "compiler/workspace/input.h"

namespace confc::workspace {

// The spec of a loaded CONFIG, which finds the same scripts and other files. `config_dir` may be empty.
spec::Imported import_input(const FileSystem& files, const Input& input, const std::string& config_dir);

}  // namespace confc::workspace
