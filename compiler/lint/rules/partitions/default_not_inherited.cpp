#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/model/resolve/steps.h"

namespace confc::lint {
namespace {

void check_default_not_inherited(const Context& context, Report& report) {
  for (const Record& record : context.config.slurm.records) {
    if (record.scope != Scope::partition || !record.is_default()) continue;
    for (const Setting& setting : record.settings.all) {
      if (is_inherited(Scope::partition, setting.name) || parse_boolean(setting.value) == false) continue;
      report.warning(setting.span(),
                     fmt::format("partitions do not inherit {} from a DEFAULT line", setting.name),
                     "Set it on each partition.");
    }
  }
}

}  // namespace

extern const Rule default_not_inherited_rule{
    .name = "default-not-inherited",
    .severity = Severity::warning,
    .stage = Stage::meaning,
    .summary = "A setting on PartitionName=DEFAULT reaches no partition.",
    .explanation =
        "Slurm reads a few keys only from a partition's own line: DisableRootJobs, ExclusiveTopo, "
        "ExclusiveUser, PowerDownOnIdle, SelectTypeParameters and SuspendTime. On the DEFAULT line they are "
        "accepted and have no effect.",
    .bad =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=DEFAULT ExclusiveUser=YES\n"
        "PartitionName=batch Nodes=ALL Default=YES\n",
    .good =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES ExclusiveUser=YES\n",
    .check = check_default_not_inherited,
};

}  // namespace confc::lint
