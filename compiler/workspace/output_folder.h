#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/workspace/input.h"

// What it takes to bring a folder in line with a compiled spec.
namespace confc::workspace {

struct FileUpdate {
  std::string path;
  std::optional<std::string> bytes;  // empty to remove the file
  std::optional<unsigned> mode;
  bool keep_original = false;     // what is there now is somebody's work, and would be lost
  bool hide_original = false;     // a pattern such as prolog.d/* would have Slurm run NAME.orig
  bool only_permissions = false;  // the bytes and the execute bit are right already
};

struct FolderUpdate {
  std::vector<FileUpdate> files;  // only those that are not up to date
  // Hand-written files that Slurm would read, but that the spec does not describe.
  std::vector<std::string> strays;
};

// True when the folder holds a slurm.conf that confc did not write.
bool is_hand_kept(const FileSystem& tree, const std::string& folder);

Result<FolderUpdate> plan_generated(const FileSystem& tree, const Input& input, const std::string& folder);
Result<FolderUpdate> plan_in_place(const FileSystem& tree, const Input& input, const std::string& folder);

// Where to keep a file with `keep_original`, whose present bytes are given: NAME.orig, or NAME.orig2 and so
// on where that holds something else.
std::string path_for_original(const FileSystem& tree, const FileUpdate& update, const std::string& bytes);

}  // namespace confc::workspace
