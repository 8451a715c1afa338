#include <cstddef>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"

namespace confc::lint {
namespace {

void check_long_name(const Context& context, Report& report) {
  constexpr std::size_t longest_cluster = 40;
  constexpr std::size_t longest_switch = 64;
  const TopLevel top(context);
  if (top.value("ClusterName").size() > longest_cluster) {
    report.warning(
        top.where("ClusterName"),
        fmt::format("`ClusterName` is longer than {} characters, so slurmdbd cannot make its tables",
                    longest_cluster),
        "Choose a shorter name.");
  }
  for (const Record& record : context.config.topology.records) {
    if (record.scope != Scope::switch_line || record.head.value.size() <= longest_switch) continue;
    report.warning(record.head.value_span,
                   fmt::format("a switch's name may have at most {} characters", longest_switch),
                   "Choose a shorter one.");
  }
}

}  // namespace

extern const Rule long_name_rule{
    .name = "long-name",
    .severity = Severity::warning,
    .summary = "The name of the cluster or of a switch is too long.",
    .explanation =
        "The cluster's name is part of the name of each of its tables in the database, and may have 40 "
        "characters. That of a switch may have 64.",
    .bad = "--- slurm.conf\nClusterName=the_shared_research_cluster_of_the_faculty\nSlurmctldHost=ctl1\n",
    .good = "--- slurm.conf\nClusterName=research\nSlurmctldHost=ctl1\n",
    .check = check_long_name,
};

}  // namespace confc::lint
