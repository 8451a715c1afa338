#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/source/diagnostic.h"
#include "compiler/workspace/input.h"
#include "compiler/workspace/output_folder.h"

// What `confc compile` has to do for one spec. Nothing is written here.
namespace confc::workspace {

struct CompileRequest {
  std::string output;     // empty for the spec's own folder of output
  bool force = false;     // go on in spite of lint's errors
  bool check = false;     // only find out whether the folder is stale
  bool in_place = false;  // edit hand-kept files
  Overrides overrides;
};

struct Compilation {
  std::vector<Diagnostic> diagnostics;
  bool spec_is_invalid = false;        // the diagnostics are its mistakes, which no force gets past
  std::optional<FolderUpdate> update;  // empty when the diagnostics forbid one
  std::string folder;
  bool in_place = false;
  std::vector<Error> namesakes;  // as FileSet::namesakes
};

Result<Compilation> plan_compilation(const FileSystem& files, const std::string& spec_path,
                                     const CompileRequest& request);

}  // namespace confc::workspace
