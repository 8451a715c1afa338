#pragma once

#include <string>

#include "cli/command.h"
#include "cli/git/revision.h"

// The revisions that a command line names. disk() reads each path that begins with one of them from git.
namespace confc::cli {

// Opens the revision of each configuration that is given as REV:PATH, unless a file has that very name, and
// respells the operand as Revision::spell does. Those of an earlier command line are closed.
Result<void> open_revisions(Arguments& arguments, const FileSystem& around);

// Null for a path of this machine.
const Revision* revision_of(const std::string& path);

}  // namespace confc::cli
