#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/lint/lint.h"
#include "compiler/schema/release.h"
#include "compiler/source/file_system.h"
#include "compiler/spec/extra_files.h"
#include "compiler/spec/fleet.h"

namespace confc::workspace {

// The settings of .confc.yaml. Paths are resolved against its folder.
struct Project {
  std::optional<Release> release;
  lint::Options lint;
  std::vector<std::string> include_paths;
  std::vector<spec::ExtraFile> extra_files;  // relative to the configuration's folder
  spec::Fleet fleet;
  std::string typical_jobs;  // the file of jobs that a rehearsal submits
  std::string test_user;     // who submits them
  std::string folder;        // empty when there is no .confc.yaml
};

// A folder and those above it, up to the top of its git repository or else of the file system.
std::vector<std::string> folders_above(const FileSystem& files, const std::string& folder);

// Reads the nearest .confc.yaml in or above a folder.
Result<Project> find_project(const FileSystem& files, const std::string& folder);

}  // namespace confc::workspace
