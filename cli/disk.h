#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

#include "compiler/source/file_system.h"

namespace confc::cli {

// This machine's files, and as REV:PATH those of the git revisions that the command line names.
const FileSystem& disk();
const FileSystem& disk_alone();

// As FileSystem::read_in_pieces, for standard input. Errors call it `name`.
Result<void> read_stream(std::istream& in, const std::string& name, const PieceReader& take);

Result<void> remove_file(const std::string& path);

// Replaces a file atomically, through a symlink, keeping its owner and, unless one is given, its mode.
// Missing folders are made.
Result<void> write_file(const std::string& path, std::string_view bytes,
                        std::optional<unsigned> mode = std::nullopt);

}  // namespace confc::cli
