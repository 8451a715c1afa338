#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/model/edits.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

void check_multiple_defaults(const Context& context, Report& report) {
  const Partition* winner = context.cluster.default_partition();
  if (winner == nullptr) return;
  const Setting* winning = winner->settings.find("Default");
  std::vector<std::string> losers;
  Fix fix{.description = fmt::format("Keep `{}` as the only default", winner->name), .safe = true};
  const Setting* first = nullptr;
  for (const Partition& partition : context.cluster.partitions) {
    if (partition.name == winner->name || !partition.settings.flag("Default")) continue;
    const Setting* claim = partition.settings.find("Default");
    if (first == nullptr) first = claim;
    losers.push_back(fmt::format("`{}`", partition.name));
    // Without its own Default, a partition may inherit one.
    fix.safe = fix.safe && is_own(*partition.record, claim);
    fix.edits.push_back(replace_value(*claim, "NO"));
  }
  if (losers.empty()) return;

  Finding& finding = report.warning(
      first->span(),
      fmt::format("partitions {} and `{}` {} claim Default; `{}` wins, because it comes last",
                  join(losers, ", "), winner->name, losers.size() == 1 ? "both" : "all", winner->name),
      first == winning ? "Move Default=YES from the DEFAULT line to one partition."
                       : "Keep Default=YES only on the partition that should take jobs that name none.");
  finding.with_related(winner->record->head.span(), "The partition that wins");
  if (fix.safe) finding.with_fix(std::move(fix));
}

}  // namespace

extern const Rule multiple_defaults_rule{
    .name = "multiple-defaults",
    .severity = Severity::warning,
    .stage = Stage::meaning,
    .summary = "Several partitions claim to be the default.",
    .explanation =
        "Only one partition takes the jobs that name none. Slurm gives them to the last with Default=YES, "
        "and says nothing of the others.",
    .bad =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=long Nodes=n[1-2] Default=YES\n"
        "PartitionName=short Nodes=n[3-4] Default=YES\n",
    .good =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=long Nodes=n[1-2]\n"
        "PartitionName=short Nodes=n[3-4] Default=YES\n",
    .check = check_multiple_defaults,
};

}  // namespace confc::lint
