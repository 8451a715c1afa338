#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"

namespace confc::lint {
namespace {

constexpr std::string_view gather_key = "JobAcctGatherParams";

void check_double_enforcement(const Context& context, const TopLevel& top, Report& report) {
  const TopLevel cgroup(context.config, context.config.cgroup);
  if (!top.has_plugin("TaskPlugin", "cgroup") || cgroup.value("CgroupPlugin") == "disabled") return;
  for (const std::string_view name : {"ConstrainRAMSpace", "ConstrainSwapSpace"}) {
    if (!cgroup.is_on(name)) continue;
    report.error(cgroup.where(name), stops_both,
                 fmt::format("`{}` cannot be combined with `JobAcctGatherParams=OverMemoryKill`", name),
                 "Delete `OverMemoryKill` from slurm.conf; the control group enforces the limit.");
    return;
  }
}

void check_job_measurement(const Context& context, Report& report) {
  const TopLevel top(context);
  const std::string_view gatherer = top.plugin("JobAcctGatherType");
  const bool uses_pss = top.mentions(gather_key, "UsePss");
  const bool skips_shared = top.mentions(gather_key, "NoShared");
  if (uses_pss && skips_shared && context.release >= Release::v22_05) {
    report
        .error(top.where(gather_key), stops_both, "`UsePss` and `NoShared` cannot be combined",
               "Keep one of the two.")
        .accepted_by(ReleaseSet::before(Release::v22_05));
  } else if ((uses_pss || skips_shared) && context.release >= Release::v24_05 && !gatherer.empty() &&
             gatherer != "linux") {
    const std::string_view option = uses_pss ? "UsePss" : "NoShared";
    report
        .warning(top.where(gather_key, option),
                 fmt::format("`{}` works only with jobacct_gather/linux", option),
                 "Delete it, or use that plugin.")
        .accepted_by(ReleaseSet::before(Release::v24_05));
  }
  if (top.has(gather_key, "OverMemoryKill")) {
    check_double_enforcement(context, top, report);
    if (gatherer == "none") {
      report.warning(top.where(gather_key, "OverMemoryKill"),
                     "`OverMemoryKill` kills nothing, because jobs are not measured",
                     "Set `JobAcctGatherType`, or delete it.");
    }
  }
  if (!gatherer.empty() && gatherer != "none" && top.plugin("ProctrackType") == "pgid") {
    report.warning(top.where("ProctrackType"), "measuring jobs is slow under proctrack/pgid",
                   "Use proctrack/cgroup or proctrack/linuxproc.");
  }
}

}  // namespace

extern const Rule job_measurement_rule{
    .name = "job-measurement",
    .summary = "The settings for measuring jobs contradict each other.",
    .explanation =
        "UsePss and NoShared exclude each other, and both belong to jobacct_gather/linux. OverMemoryKill "
        "needs a plugin that measures, and cannot be combined with memory limits in cgroup.conf.",
    .bad =
        "JobAcctGatherType=jobacct_gather/linux\n"
        "JobAcctGatherParams=UsePss,NoShared\n",
    .good =
        "JobAcctGatherType=jobacct_gather/linux\n"
        "JobAcctGatherParams=UsePss\n",
    .check = check_job_measurement,
};

}  // namespace confc::lint
