#include <algorithm>

#include "compiler/lint/support/accounts.h"
#include "compiler/lint/support/settings.h"
#include "compiler/model/gres.h"

namespace confc::lint {
namespace {

void check_unaccounted_gpus(const Context& context, Report& report) {
  const TopLevel top(context);
  if (!knows_slurm_conf(context) || !context.cluster.plugins.slurmdbd ||
      top.mentions("AccountingStorageTRES", "gpu"))
    return;
  if (std::ranges::none_of(context.cluster.gres().kinds,
                           [](const NodeGres& kind) { return kind.find("gpu") != nullptr; }))
    return;
  report.note(top.where(top.find("AccountingStorageTRES") != nullptr ? "AccountingStorageTRES" : "GresTypes"),
              "the use of GPUs is not recorded, since `AccountingStorageTRES` lacks `gres/gpu`",
              "Add `gres/gpu` to `AccountingStorageTRES`.");
}

}  // namespace

extern const Rule unaccounted_gpus_rule{
    .name = "unaccounted-gpus",
    .severity = Severity::note,
    .stage = Stage::meaning,
    .summary = "The cluster has GPUs and slurmdbd, and their use is not recorded.",
    .explanation =
        "Only what `AccountingStorageTRES` lists reaches the database. Without `gres/gpu`, sacct and sreport "
        "show no GPUs, and no limit can be set on them.",
    .bad =
        "AccountingStorageType=accounting_storage/slurmdbd\n"
        "GresTypes=gpu\n"
        "NodeName=g1 CPUs=8 RealMemory=16000 Gres=gpu:2\n"
        "--- gres.conf\n"
        "Name=gpu File=/dev/nvidia[0-1]\n",
    .good =
        "AccountingStorageType=accounting_storage/slurmdbd\n"
        "AccountingStorageTRES=gres/gpu\n"
        "GresTypes=gpu\n"
        "NodeName=g1 CPUs=8 RealMemory=16000 Gres=gpu:2\n"
        "--- gres.conf\n"
        "Name=gpu File=/dev/nvidia[0-1]\n",
    .check = check_unaccounted_gpus,
};

}  // namespace confc::lint
