#include <map>

#include <fmt/format.h>

#include "compiler/lint/support/accounts.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

void check_shared_relative_qos(const Context& context, Report& report) {
  const accounting::Accounting* declared = whole_accounting(context);
  if (declared == nullptr || !context.cluster.plugins.slurmdbd) return;
  std::map<const accounting::Qos*, const Partition*> owners;
  for (const Partition& partition : context.cluster.partitions) {
    const accounting::Qos* qos = declared->find_qos(to_lower(partition.settings.text("QOS")));
    if (qos == nullptr || !qos->has(accounting::QosFlag::relative)) continue;
    const auto [owner, is_first] = owners.try_emplace(qos, &partition);
    if (is_first) continue;
    report.error(partition.settings.find("QOS")->span(), stops_slurmctld,
                 fmt::format("the relative QOS `{}` is that of both {} and {}", printable(qos->name),
                             owner->second->name, partition.name),
                 "Give each partition a QOS of its own.");
  }
}

}  // namespace

extern const Rule shared_relative_qos_rule{
    .name = "shared-relative-qos",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "Two partitions have the same relative QOS.",
    .explanation =
        "The limits of a QOS with the flag Relative are percentages of its partition, so it can belong to "
        "only one.",
    .bad =
        "AccountingStorageType=accounting_storage/slurmdbd\n"
        "AccountingStorageEnforce=limits,qos\n"
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES QOS=half\n"
        "PartitionName=long Nodes=ALL QOS=half\n"
        "--- accounts.cfg\n"
        "QOS - 'half':Flags='Relative':MaxTRESPerUser=cpu=50\n",
    .good =
        "AccountingStorageType=accounting_storage/slurmdbd\n"
        "AccountingStorageEnforce=limits,qos\n"
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES QOS=half\n"
        "PartitionName=long Nodes=ALL\n"
        "--- accounts.cfg\n"
        "QOS - 'half':Flags='Relative':MaxTRESPerUser=cpu=50\n",
    .check = check_shared_relative_qos,
};

}  // namespace confc::lint
