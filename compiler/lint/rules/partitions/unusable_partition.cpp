#include <string>

#include <fmt/format.h>

#include "compiler/lint/rule.h"

namespace confc::lint {
namespace {

void check_unusable_partition(const Context& context, Report& report) {
  for (const Partition& partition : context.cluster.partitions) {
    const Span span = partition.record->head.value_span;
    if (partition.name.empty() || partition.name.find(',') != std::string::npos) {
      report.warning(span, fmt::format("no job can name the partition `{}`", partition.name),
                     "Give each partition a line and a name of its own.");
    } else if (partition.settings.find("Nodes") == nullptr && !partition.record->damaged &&
               !context.config.slurm.incomplete && partition.state == PartitionState::up &&
               partition.settings.find("Alternate") == nullptr) {
      Finding& finding = report.warning(span, fmt::format("partition `{}` has no Nodes", partition.name),
                                        "List its nodes, or write `Nodes=\"\"` to keep it empty.");
      // A job_submit plugin may move the jobs of an empty partition elsewhere.
      if (!context.cluster.plugins.job_submit.empty()) finding.severity = Severity::note;
    }
  }
}

}  // namespace

extern const Rule unusable_partition_rule{
    .name = "unusable-partition",
    .severity = Severity::warning,
    .stage = Stage::meaning,
    .summary = "No job can use a partition.",
    .explanation =
        "Jobs cannot name a partition with a comma in its name, since commas separate partitions, and cannot "
        "run in one without Nodes. To keep a partition empty on purpose, write `Nodes=\"\"`.",
    .bad =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Default=YES\n",
    .good =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES\n",
    .check = check_unusable_partition,
};

}  // namespace confc::lint
