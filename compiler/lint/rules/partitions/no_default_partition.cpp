#include "compiler/lint/rule.h"

namespace confc::lint {
namespace {

void check_no_default_partition(const Context& context, Report& report) {
  const Cluster& cluster = context.cluster;
  if (cluster.partitions.empty() || cluster.default_partition() != nullptr || context.config.slurm.incomplete)
    return;
  for (const Record& record : context.config.slurm.records) {
    if (record.scope != Scope::partition) continue;
    const Setting* claim = record.settings.find("Default");
    if (record.damaged || (claim != nullptr && !parse_boolean(claim->value))) return;
  }
  Finding& finding = report.warning(cluster.partitions.front().record->head.span(),
                                    "no partition is the default, so a job that names none is refused",
                                    "Add Default=YES to one partition.");
  if (!context.cluster.plugins.job_submit.empty()) finding.severity = Severity::note;
}

}  // namespace

extern const Rule no_default_partition_rule{
    .name = "no-default-partition",
    .severity = Severity::warning,
    .stage = Stage::meaning,
    .summary = "No partition is the default.",
    .explanation =
        "Without Default=YES on some partition, slurmctld logs an error and refuses every job that names no "
        "partition. Where a job-submit plugin may choose the partition, this is only a note.",
    .bad =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=n[1-4]\n",
    .good =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=n[1-4] Default=YES\n",
    .check = check_no_default_partition,
};

}  // namespace confc::lint
