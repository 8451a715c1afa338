#include <map>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"

namespace confc::lint {
namespace {

void check_duplicate_partition(const Context& context, Report& report) {
  std::map<std::string_view, const Record*> seen;
  for (const Record& record : context.config.slurm.records) {
    if (record.scope != Scope::partition || record.is_default()) continue;
    const auto [first, is_new] = seen.emplace(record.head.value, &record);
    if (is_new) continue;
    const Span span = record.head.value_span;
    report
        .error(span, stops_slurmctld, fmt::format("partition `{}` is already defined", record.head.value),
               "Join the two lines, or rename one.")
        .with_related(first->second->head.value_span, "The first definition");
  }
}

}  // namespace

extern const Rule duplicate_partition_rule{
    .name = "duplicate-partition",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "A partition is defined more than once.",
    .explanation =
        "Each partition has one line. A second line of the same name does not add to the first: it stops the "
        "controller.",
    .bad =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=n[1-2] Default=YES\n"
        "PartitionName=batch Nodes=n[3-4]\n",
    .good =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=n[1-4] Default=YES\n",
    .check = check_duplicate_partition,
};

}  // namespace confc::lint
