#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/input.h"

// What it takes to bring a folder in line with a compiled spec.
namespace confc::cli {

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
  std::vector<std::string>
      strays;  // hand-written files that Slurm would read, but the spec does not describe
};

// True when the folder holds a slurm.conf that confc did not write.
bool is_hand_kept(const std::string& folder);

Result<FolderUpdate> plan_generated(const Input& input, const std::string& folder);
Result<FolderUpdate> plan_in_place(const Input& input, const std::string& folder);

// Makes the change atomically. Returns where the original was kept, if it was.
Result<std::string> carry_out(const FileUpdate& update);

}  // namespace confc::cli
