#pragma once

#include <string>

#include "compiler/model/load.h"
#include "compiler/workspace/file_set.h"

namespace confc::workspace {

// Adds the files of Slurm's plugins, and the scripts of `set`, to a configuration, for lint to check.
void add_extra_files(const FileSystem& files, const LoadOptions& options, const FileSet& set, Config& config);

// Why lint passes over a file that belongs to no configuration; empty when it stands for one, as a copy of
// slurm.conf does.
std::string why_unchecked(const FileSystem& files, const std::string& path);

}  // namespace confc::workspace
