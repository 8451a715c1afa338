#include <string_view>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"

namespace confc::lint {
namespace {

void check_unstored_accounting(const Context& context, Report& report) {
  const TopLevel top(context);
  const std::string_view gatherer = top.plugin("JobAcctGatherType");
  if (gatherer.empty() || gatherer == "none" || top.plugin("AccountingStorageType") != "none") return;
  report.warning(top.where("JobAcctGatherType"), "jobs are measured, but nothing stores the measurements",
                 "Set `AccountingStorageType=accounting_storage/slurmdbd`, or delete `JobAcctGatherType`.");
}

}  // namespace

extern const Rule unstored_accounting_rule{
    .name = "unstored-accounting",
    .severity = Severity::warning,
    .summary = "Jobs are measured, but the measurements are not stored.",
    .explanation =
        "Slurm logs a complaint at each start, and `sacct` has nothing to show. `sstat` and OverMemoryKill "
        "still work, so a site that wants only those may turn this rule off.",
    .bad = "JobAcctGatherType=jobacct_gather/linux\n",
    .good =
        "JobAcctGatherType=jobacct_gather/linux\n"
        "AccountingStorageType=accounting_storage/slurmdbd\n",
    .check = check_unstored_accounting,
};

}  // namespace confc::lint
