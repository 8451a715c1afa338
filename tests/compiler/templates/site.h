#pragma once

#include <map>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "compiler/workspace/lint_run.h"
#include "compiler/workspace/targets.h"

namespace confc::test {

using TemplateFiles = std::map<std::string, std::string>;

// Four lines on which lint has nothing to say.
inline const std::string quiet_lines =
    "ClusterName=demo\nSlurmctldHost=ctl1\nNodeName=n[1-4] RealMemory=15000\nPartitionName=p Nodes=ALL "
    "Default=YES\n";

inline workspace::LintOutcome lint_tree(const TemplateFiles& tree, const std::string& path = ".",
                                        workspace::LintRequest request = {}) {
  const MemoryFileSystem files(tree);
  request.targets = workspace::lint_targets(files, {path}, request.overrides, false);
  workspace::LintOutcome outcome = workspace::lint_all(files, request);
  for (const Error& failure : outcome.failures) ADD_FAILURE() << to_string(failure);
  return outcome;
}

// Such as "6:1 error unknown-key", after the file's name where there are several.
inline std::vector<std::string> tree_findings(const TemplateFiles& tree, const std::string& path = ".") {
  std::vector<std::string> lines;
  for (const Diagnostic& found : lint_tree(tree, path).diagnostics) {
    const Location& at = found.location;
    lines.push_back(fmt::format("{}{}:{} {} {}", tree.size() > 1 ? at.file + ":" : "", at.line, at.column,
                                to_string(found.severity), found.rule));
  }
  return lines;
}

// The text follows the quiet lines, and so begins at line 5.
inline std::vector<std::string> template_findings(const std::string& suffix, const std::string& text) {
  return tree_findings({{"slurm.conf" + suffix, quiet_lines + text}});
}

}  // namespace confc::test
