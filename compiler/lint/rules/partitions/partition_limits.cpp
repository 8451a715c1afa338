#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

void check_partition_limits(const Context& context, Report& report) {
  const bool sizes_are_known = nodes_are_known(context) && !has_dynamic_nodes(context);
  std::set<Span> reported;
  for (const Partition& partition : context.cluster.partitions) {
    const EffectiveSettings& settings = partition.settings;
    const auto warn = [&](std::string_view key, const std::string& problem, std::string remedy) {
      const Span span = settings.find(key)->span();
      if (!reported.insert(span).second) return;
      report.warning(span, fmt::format("in partition `{}`, {}", partition.name, problem), std::move(remedy));
    };
    for (const std::string_view key : {"MaxNodes", "MaxCPUsPerNode", "MaxCPUsPerSocket"}) {
      if (settings.number(key) == 0)
        warn(key, fmt::format("`{}=0` lets no job run", key), "For no limit, write UNLIMITED.");
    }
    const std::uint64_t least = settings.number("MinNodes").value_or(0);
    const std::uint64_t most = settings.number("MaxNodes").value_or(unlimited);
    if (least > most && most > 0) {
      warn("MinNodes",
           fmt::format("MinNodes ({}) is above MaxNodes ({}), so no job can run", settings.text("MinNodes"),
                       most),
           "Lower MinNodes or raise MaxNodes.");
    } else if (sizes_are_known && partition.undefined_nodes.empty() && !partition.nodes.empty() &&
               least > partition.nodes.size()) {
      warn("MinNodes",
           fmt::format("MinNodes ({}) is above its {}, so no job can run", settings.text("MinNodes"),
                       counted(partition.nodes.size(), "node")),
           "Lower MinNodes or add nodes.");
    }

    const auto default_time = parse_minutes(settings.text("DefaultTime"));
    if (partition.max_time == 0 && settings.find("MaxTime") != nullptr) {
      warn("MaxTime", "`MaxTime=0` leaves jobs no time", "For no limit, write UNLIMITED.");
    } else if (settings.find("DefaultTime") != nullptr && default_time &&
               *default_time > partition.max_time) {
      warn("DefaultTime",
           fmt::format("DefaultTime ({}) is above MaxTime ({}), so Slurm ignores it",
                       format_minutes(*default_time), format_minutes(partition.max_time)),
           "Lower DefaultTime or raise MaxTime.");
    }
  }
}

}  // namespace

extern const Rule partition_limits_rule{
    .name = "partition-limits",
    .severity = Severity::warning,
    .stage = Stage::meaning,
    .summary = "A partition has limits that no job can meet.",
    .explanation =
        "Slurm accepts limits that contradict each other or the partition's nodes. Jobs then wait for ever, "
        "or are refused if EnforcePartLimits is set. A DefaultTime above MaxTime is dropped.",
    .bad =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=n[1-4] Default=YES MinNodes=8\n",
    .good =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=n[1-4] Default=YES MinNodes=2 MaxTime=60 DefaultTime=30\n",
    .check = check_partition_limits,
};

}  // namespace confc::lint
