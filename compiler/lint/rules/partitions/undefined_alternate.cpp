#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"

namespace confc::lint {
namespace {

void check_undefined_alternate(const Context& context, Report& report) {
  if (context.config.slurm.incomplete) return;
  for (const Setting* setting : settings_in_use(context.cluster.partitions, "Alternate")) {
    if (setting->value.empty() || context.cluster.find_partition(setting->value) != nullptr) continue;
    report.warning(setting->value_span,
                   fmt::format("Alternate names `{}`, which is not a partition", setting->value),
                   "Name one partition, spelt as on its own line.");
  }
}

}  // namespace

extern const Rule undefined_alternate_rule{
    .name = "undefined-alternate",
    .severity = Severity::warning,
    .stage = Stage::meaning,
    .summary = "A partition's Alternate is not another partition.",
    .explanation =
        "Jobs go to the alternate while a partition is DRAIN or INACTIVE. Slurm looks the name up only then, "
        "and refuses the jobs if it finds nothing.",
    .bad =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES Alternate=spare\n",
    .good =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=n[1-3] Default=YES Alternate=spare\n"
        "PartitionName=spare Nodes=n4\n",
    .check = check_undefined_alternate,
};

}  // namespace confc::lint
