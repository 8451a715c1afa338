#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include <gtest/gtest.h>

#include "compiler/source/edit.h"
#include "tests/support/cluster.h"

namespace confc::test {

// What lint should say of some lines: each error as its rule and what it stops, each warning as its rule.
struct Verdict {
  std::string_view lines;
  std::string_view expected;
  Release release = newest_release;
};

// Adds the settings that keep the rules about the cluster as a whole quiet.
inline std::string in_quiet_cluster(std::string_view lines) {
  const bool selects = lines.find("SelectType=") != std::string_view::npos;
  return std::string("SlurmUser=slurm\nStateSaveLocation=/var/spool/slurmctld\n") +
         (selects ? "" : "SelectType=select/cons_tres\nSelectTypeParameters=CR_Core\n") + std::string(lines) +
         "\n";
}

inline void expect_verdicts(std::string_view before, std::initializer_list<Verdict> verdicts) {
  for (const Verdict& verdict : verdicts) {
    std::string said;
    std::string messages;
    for (const Diagnostic& found :
         lint_of(in_quiet_cluster(std::string(before) + std::string(verdict.lines)), verdict.release)) {
      if (found.severity == Severity::note) continue;
      EXPECT_EQ(found.severity == Severity::error, found.stops.slurmctld || found.stops.slurmd) << found.rule;
      said += (said.empty() ? "" : ", ") + found.rule;
      if (found.stops.slurmctld || found.stops.slurmd) {
        said += !found.stops.slurmd     ? " stops slurmctld"
                : found.stops.slurmctld ? " stops both"
                                        : " stops slurmd";
      }
      messages += "\n" + found.message;
    }
    EXPECT_EQ(said, verdict.expected) << verdict.lines << "\non " << to_string(verdict.release) << messages;
  }
}

// The one finding of a rule.
inline Diagnostic finding_of(std::string_view rule, std::string_view lines,
                             Release release = newest_release) {
  std::vector<Diagnostic> found = lint_of(in_quiet_cluster(lines), release);
  std::erase_if(found, [&](const Diagnostic& diagnostic) { return diagnostic.rule != rule; });
  EXPECT_EQ(found.size(), 1U) << lines;
  return found.empty() ? Diagnostic() : found.front();
}

// The file that a rule's safe fix changes, after the change; empty when there is no such fix.
inline std::string safely_fixed(std::string_view rule, std::string_view lines) {
  const Diagnostic found = finding_of(rule, lines);
  if (!found.fix || !found.fix->safe) return {};
  const Cluster cluster = cluster_of(in_quiet_cluster(lines));
  return apply_edits(cluster.config->files[found.fix->edits.front().span.file].source.bytes(),
                     found.fix->edits);
}

}  // namespace confc::test
