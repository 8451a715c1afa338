#pragma once

#include <map>
#include <optional>
#include <string>

#include "compiler/model/cluster.h"
#include "compiler/model/load.h"
#include "compiler/source/file_system.h"
#include "compiler/source/result.h"

namespace confc::spec {

// New contents by path. A file without contents is to be removed.
using FileChanges = std::map<std::string, std::optional<std::string>>;

// The edits that make the hand-kept files in a folder mean what a compiled spec means. Comments, includes
// and whatever already agrees stay as they are. It fails rather than return files that still differ, or
// touch one outside the folder.
Result<FileChanges> edit_in_place(const FileSystem& files, const std::string& folder,
                                  const LoadOptions& options, const Cluster& want);

}  // namespace confc::spec
