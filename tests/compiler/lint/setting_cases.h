#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include <gtest/gtest.h>

#include "compiler/source/edit.h"
#include "tests/support/cluster.h"

// Tables of lines that are added to a small, clean cluster.
namespace confc::test {

struct SettingCase {
  std::string_view lines;
  Release release = newest_release;
};

inline constexpr std::string_view clean_cluster =
    "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
    "PartitionName=batch Nodes=n[1-4] Default=YES DefMemPerCPU=1000\n";

inline std::string with_cluster(std::string_view lines) {
  return std::string(clean_cluster).append(lines).append("\n");
}

// Each case gives that error or warning and no other.
inline void expect_only(const std::string& finding, std::initializer_list<SettingCase> cases) {
  for (const auto& [lines, release] : cases) {
    EXPECT_EQ(findings_of(with_cluster(lines), release), std::vector{finding}) << lines;
  }
}

inline void expect_no_findings(std::initializer_list<SettingCase> cases) {
  for (const auto& [lines, release] : cases) {
    EXPECT_EQ(findings_of(with_cluster(lines), release), std::vector<std::string>{}) << lines;
  }
}

// The first error or warning.
inline Diagnostic finding_for(std::string_view lines, Release release = newest_release) {
  const std::vector<Diagnostic> found = lint_of(with_cluster(lines), release);
  const auto first =
      std::ranges::find_if(found, [](const Diagnostic& d) { return d.severity != Severity::note; });
  return first == found.end() ? Diagnostic{} : *first;
}

// The lines of slurm.conf after the safe fix of their first finding.
inline std::string after_safe_fix(std::string_view lines, Release release = newest_release) {
  const std::string head = "ClusterName=demo\nSlurmctldHost=ctl1\n" + std::string(clean_cluster);
  const Diagnostic found = finding_for(lines, release);
  if (!found.fix || !found.fix->safe) return "no safe fix";
  return apply_edits(head + std::string(lines) + "\n", found.fix->edits).substr(head.size());
}

}  // namespace confc::test
