#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"

namespace confc::lint {
namespace {

void check_unused_default(const Context& context, Report& report) {
  if (context.config.slurm.incomplete) return;
  for (const Scope scope : {Scope::node, Scope::partition}) {
    const bool is_node = scope == Scope::node;
    // Dynamic nodes inherit from NodeName=DEFAULT too. A cluster without partitions is reported by
    // no-partitions.
    if (is_node ? has_dynamic_nodes(context) : context.cluster.partitions.empty()) continue;
    const Record* last = nullptr;
    for (const Record& record : context.config.slurm.records) {
      if (record.scope == scope) last = &record;
    }
    if (last == nullptr || !last->is_default()) continue;
    report.warning(
        last->head.span(),
        fmt::format("`{}={}` sets defaults for later lines, and none follows", last->head.name,
                    last->head.value),
        fmt::format("Move it above the {} that it is meant for.", is_node ? "nodes" : "partitions"));
  }
}

}  // namespace

extern const Rule unused_default_rule{
    .name = "unused-default",
    .severity = Severity::warning,
    .stage = Stage::meaning,
    .summary = "A DEFAULT line has no line after it to apply to.",
    .explanation =
        "DEFAULT is not a name. `PartitionName=DEFAULT`, in any letter case, creates nothing: it sets values "
        "for the partitions that follow it, and `NodeName=DEFAULT` does the same for nodes.",
    .bad =
        "NodeName=n[1-4] RealMemory=16000\n"
        "PartitionName=batch Nodes=n[1-4] Default=YES\n"
        "PartitionName=DEFAULT MaxTime=60\n",
    .good =
        "NodeName=n[1-4] RealMemory=16000\n"
        "PartitionName=DEFAULT MaxTime=60\n"
        "PartitionName=batch Nodes=n[1-4] Default=YES\n",
    .check = check_unused_default,
};

}  // namespace confc::lint
