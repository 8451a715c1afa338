#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

void check_qos_without_accounting(const Context& context, Report& report) {
  if (context.config.slurm.incomplete || context.cluster.plugins.slurmdbd) return;
  for (const std::string_view key : {"QOS", "AllowQos", "DenyQos"}) {
    for (const Setting* setting : settings_in_use(context.cluster.partitions, key)) {
      if (key != "QOS" && (setting->value.empty() || iequals(setting->value, "ALL"))) continue;
      Finding& finding = report.warning(
          setting->span(),
          fmt::format("`{}={}` names a QOS, and there are none without slurmdbd", key, setting->value),
          "Set `AccountingStorageType=accounting_storage/slurmdbd`, or take QOS settings off the "
          "partitions.");
      if (context.release >= Release::v25_11) {
        make_error(finding, stops_slurmctld).accepted_by(ReleaseSet::before(Release::v25_11));
      }
      return;
    }
  }
}

}  // namespace

extern const Rule qos_without_accounting_rule{
    .name = "qos-without-accounting",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "A partition names a QOS, but there is no database to hold one.",
    .explanation =
        "Every QOS lives in slurmdbd. Without it, QOS, AllowQos and DenyQos on a partition are ignored up to "
        "25.05, and stop the controller from 25.11. Whether the database has a QOS of that name cannot be "
        "known from the files.",
    .bad =
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES QOS=high\n",
    .good =
        "AccountingStorageType=accounting_storage/slurmdbd\n"
        "AccountingStorageHost=db1\n"
        "NodeName=n[1-4] CPUs=8 RealMemory=16000\n"
        "PartitionName=batch Nodes=ALL Default=YES QOS=high\n",
    .check = check_qos_without_accounting,
};

}  // namespace confc::lint
