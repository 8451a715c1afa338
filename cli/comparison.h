#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "compiler/diff/diff.h"

namespace confc::cli {

struct Comparison {
  Release release = newest_release;  // whose costs these are
  bool release_assumed = false;
  std::vector<diff::Change> changes;
  std::vector<std::string> warnings;  // what could not be compared
};

// Compares two CONFIG operands, with their extra files.
Result<Comparison> compare_paths(const std::string& before, const std::string& after,
                                 const Arguments& arguments);

// Compares two versions of the file at `path`, as git hands them to a diff driver. Each is read in the place
// of that file, among the other files of the working tree. A version that does not exist is /dev/null.
struct FileVersion {
  std::string path;
  std::string mode;  // in octal
};
Result<Comparison> compare_versions(const std::string& path, const FileVersion& before,
                                    const FileVersion& after, const Arguments& arguments);

}  // namespace confc::cli
