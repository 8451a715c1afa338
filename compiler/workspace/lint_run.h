#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/lint/upgrade.h"
#include "compiler/source/diagnostic.h"
#include "compiler/workspace/input.h"

namespace confc::workspace {

struct LintRequest {
  std::vector<std::string> targets;
  std::vector<std::string> ignored_rules;
  std::optional<Release> upgrade_to;
  bool fix = false;
  Overrides overrides;
};

struct LintOutcome {
  std::vector<Diagnostic> diagnostics;  // those that are left after the fixes
  std::vector<lint::ChangedDefault> changed_defaults;
  std::map<std::string, std::string> fixed_files;  // by path; nothing is written
  std::set<std::string> private_files;             // the paths of those that may not be shown
  std::vector<Error> failures;                     // targets that could not be read
  std::vector<Error> unchecked;                    // files that were passed over, each with the reason
  std::size_t checked = 0;                         // targets that were not
  std::vector<std::string> lone_folders;           // those with some of Slurm's files but no slurm.conf
  bool assumes_release = false;                    // a finding does, even one that was fixed
};

// Lints the targets in parallel. The result is in their order.
LintOutcome lint_all(const FileSystem& files, const LintRequest& request);

}  // namespace confc::workspace
