#pragma once

#include <string>

#include "compiler/model/load.h"

namespace confc {

// Reads the file of that name in the configuration's folder, with its includes, into Config::files.
Result<Section> load_section(const FileSystem& files, const LoadOptions& options, const std::string& name,
                             Scope scope, Config& config);

}  // namespace confc
