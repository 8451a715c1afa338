#include <array>
#include <set>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

void check_partition_conflict(const Context& context, Report& report) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 4> winners_and_losers{{
      {"AllowAccounts", "DenyAccounts"},
      {"AllowQos", "DenyQos"},
      {"DefMemPerNode", "DefMemPerCPU"},
      {"MaxMemPerNode", "MaxMemPerCPU"},
  }};
  std::set<Span> reported;
  for (const Partition& partition : context.cluster.partitions) {
    const auto warn = [&](const Setting& winner, const Setting& loser) {
      if (!reported.insert(loser.span()).second) return;
      report.warning(loser.span(),
                     fmt::format("partition `{}` ignores {}, because {} is set too", partition.name,
                                 loser.name, winner.name),
                     "Keep one of the two.");
    };
    const EffectiveSettings& settings = partition.settings;
    for (const auto& [winner_key, loser_key] : winners_and_losers) {
      const Setting* winner = settings.find(winner_key);
      const Setting* loser = settings.find(loser_key);
      if (winner != nullptr && loser != nullptr && !iequals(winner->value, "ALL")) warn(*winner, *loser);
    }
    if (context.release >= Release::v26_05 && settings.flag("ExclusiveTopo") &&
        settings.flag("ExclusiveUser")) {
      warn(*settings.find("ExclusiveTopo"), *settings.find("ExclusiveUser"));
    }
  }
}

}  // namespace

extern const Rule partition_conflict_rule{
    .name = "partition-conflict",
    .severity = Severity::warning,
    .stage = Stage::meaning,
    .summary = "A partition has two settings of which Slurm takes only one.",
    .explanation =
        "An allow list overrides the matching deny list, and memory per node overrides memory per CPU, even "
        "when one of the two comes from a DEFAULT line. Slurm logs an error and ignores the other.",
    .bad =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES MaxMemPerCPU=2000 MaxMemPerNode=16000\n",
    .good =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES MaxMemPerCPU=2000\n",
    .check = check_partition_conflict,
};

}  // namespace confc::lint
