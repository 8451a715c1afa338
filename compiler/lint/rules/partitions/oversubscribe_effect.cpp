#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

void check_oversubscribe_effect(const Context& context, Report& report) {
  if (context.cluster.plugins.select != SelectPlugin::linear) return;
  for (const Setting* setting : settings_in_use(context.cluster.partitions, "OverSubscribe")) {
    if (!istarts_with(setting->value, "YES")) continue;
    report.note(
        setting->span(),
        "under select/linear a job gets whole nodes, and shares them only if it passes `--oversubscribe`",
        "To pack jobs onto a node, set `SelectType=select/cons_tres`.");
    return;
  }
}

}  // namespace

extern const Rule oversubscribe_effect_rule{
    .name = "oversubscribe-effect",
    .severity = Severity::note,
    .stage = Stage::meaning,
    .summary = "OverSubscribe=YES does less than it seems to.",
    .explanation =
        "Whether jobs share a node is decided by SelectType: select/cons_tres packs them, and select/linear "
        "gives each whole nodes. OverSubscribe=YES only lets jobs that all pass `--oversubscribe` run on the "
        "same cores.",
    .bad =
        "SelectType=select/linear\n"
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES OverSubscribe=YES\n",
    .good =
        "SelectType=select/cons_tres\n"
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES\n",
    .check = check_oversubscribe_effect,
};

}  // namespace confc::lint
