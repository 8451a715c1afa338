#include <string>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"

namespace confc::lint {
namespace {

void check_overridden_setting(const Context& context, Report& report) {
  const TopLevel top(context);
  const auto check_pair = [&](std::string_view loser, std::string_view winner, std::string_view remedy) {
    const Setting* ignored = top.find(loser);
    if (ignored == nullptr || top.find(winner) == nullptr) return;
    report.warning(ignored->span(), fmt::format("`{}` is ignored, because `{}` is set", loser, winner),
                   std::string(remedy));
  };
  check_pair("ControlMachine", "SlurmctldHost", "Delete it.");
  check_pair("ControlAddr", "SlurmctldHost", "Delete it. An address goes in parentheses after the name.");
  check_pair("BackupController", "SlurmctldHost", "Name the backup on a second `SlurmctldHost` line.");
  check_pair("BackupAddr", "SlurmctldHost",
             "Name the backup on a second line, as `SlurmctldHost=NAME(ADDRESS)`.");
  check_pair("PropagateResourceLimits", "PropagateResourceLimitsExcept", "Keep one of the two.");
  for (const std::string_view stem : {"DefMemPer", "MaxMemPer"}) {
    const bool node_wins = context.release >= Release::v22_05;
    check_pair(fmt::format("{}{}", stem, node_wins ? "CPU" : "Node"),
               fmt::format("{}{}", stem, node_wins ? "Node" : "CPU"), "Keep one of the two.");
  }
}

}  // namespace

extern const Rule overridden_setting_rule{
    .name = "overridden-setting",
    .severity = Severity::warning,
    .summary = "Another key makes Slurm ignore a setting.",
    .explanation =
        "SlurmctldHost overrides ControlMachine and its companions. Of DefMemPerCPU and DefMemPerNode only "
        "one counts, and likewise of the two maximums: up to 21.08 the one per CPU, and since then the one "
        "per node.",
    .bad =
        "DefMemPerCPU=1000\n"
        "DefMemPerNode=8000\n",
    .good = "DefMemPerCPU=1000\n",
    .check = check_overridden_setting,
};

}  // namespace confc::lint
