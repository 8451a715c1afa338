#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "compiler/source/file_system.h"

namespace confc::cli {

// This machine's files.
const FileSystem& disk();

// Replaces a file atomically, through a symlink, keeping its owner and, unless one is given, its mode.
// Missing folders are made.
Result<void> write_file(const std::string& path, std::string_view bytes,
                        std::optional<unsigned> mode = std::nullopt);

}  // namespace confc::cli
