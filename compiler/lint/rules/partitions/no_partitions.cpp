#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"

namespace confc::lint {
namespace {

void check_no_partitions(const Context& context, Report& report) {
  const Section& slurm = context.config.slurm;
  if (!slurm.root || slurm.incomplete || !context.cluster.partitions.empty()) return;
  Finding& finding = report.warning({*slurm.root, 0, 0}, "the cluster has no partition",
                                    "Add one, such as `PartitionName=batch Nodes=ALL Default=YES`.");
  for (const Record& record : slurm.records) {
    if (record.scope != Scope::partition) continue;
    finding.span = record.head.span();
    finding.message = fmt::format(
        "`PartitionName={}` sets defaults for later lines, and none follows, so the cluster has no partition",
        record.head.value);
    finding.remedy = "Pick another name.";
  }
  if (context.release < Release::v23_02) {
    make_error(finding, stops_slurmctld).accepted_by(ReleaseSet::since(Release::v23_02));
  }
}

}  // namespace

extern const Rule no_partitions_rule{
    .name = "no-partitions",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "The cluster has no partition.",
    .explanation =
        "Jobs run in partitions. Up to 22.05 the controller does not start without one; later releases start "
        "and refuse every job. A partition cannot be called `default`: that name sets defaults for the lines "
        "after it.",
    .bad =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=default Nodes=n[1-4] Default=YES\n",
    .good =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=n[1-4] Default=YES\n",
    .example_release = Release::v22_05,
    .check = check_no_partitions,
};

}  // namespace confc::lint
