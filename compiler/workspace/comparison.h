#pragma once

#include <string>
#include <vector>

#include "compiler/diff/diff.h"
#include "compiler/workspace/input.h"

namespace confc::workspace {

struct Comparison {
  Release release = newest_release;  // whose costs these are
  bool release_assumed = false;
  std::vector<diff::Change> changes;
  std::vector<std::string> warnings;  // what could not be compared
};

// A CONFIG and the tree of files that holds it. The two sides of a comparison need not share a tree.
struct ConfigPath {
  const FileSystem& files;
  std::string path;
};

// Compares two configurations, with their extra files.
Result<Comparison> compare_paths(const ConfigPath& before, const ConfigPath& after,
                                 const Overrides& overrides);

// Compares two versions of the file at `path`, as git hands them to a diff driver. Each is read in the place
// of that file, among the other files of the working tree. A version that does not exist is /dev/null.
struct FileVersion {
  std::string path;
  std::string mode;  // in octal
};
Result<Comparison> compare_versions(const FileSystem& tree, const std::string& path,
                                    const FileVersion& before, const FileVersion& after,
                                    const Overrides& overrides);

}  // namespace confc::workspace
