#include <string>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"

namespace confc::lint {
namespace {

// The first setting of slurm.conf that names a cgroup plugin, by default or not.
std::string_view cgroup_user(const TopLevel& top) {
  for (const std::string_view key : {"TaskPlugin", "ProctrackType", "JobAcctGatherType"}) {
    if (top.has_plugin(key, "cgroup")) return key;
  }
  return {};
}

void check_constraints(const TopLevel& top, const TopLevel& cgroup, Report& report) {
  if (!top.is_sound("TaskPlugin") || top.has_plugin("TaskPlugin", "cgroup")) return;
  for (const std::string_view key :
       {"ConstrainRAMSpace", "ConstrainDevices", "ConstrainCores", "ConstrainSwapSpace"}) {
    if (!cgroup.is_on(key)) continue;
    Finding& finding =
        report.warning(cgroup.where(key), fmt::format("`{}` confines nothing without task/cgroup", key),
                       "Add task/cgroup to `TaskPlugin` in slurm.conf.");
    // Many sites choose another plugin and keep the cgroup.conf that they started from.
    if (top.find("TaskPlugin") != nullptr) finding.severity = Severity::note;
    return;
  }
}

void check_cgroup_settings(const Context& context, Report& report) {
  const TopLevel top(context);
  const TopLevel cgroup(context.config, context.config.cgroup);
  check_constraints(top, cgroup, report);
  const std::string_view user = cgroup_user(top);
  if (!user.empty() && context.release >= Release::v24_05 && cgroup.value("CgroupPlugin") == "disabled") {
    report.error(cgroup.where("CgroupPlugin"), stops_slurmd,
                 fmt::format("control groups are disabled, but `{}` is {}", user, top.value(user)),
                 fmt::format("Write `autodetect`, or choose another `{}` in slurm.conf.", user));
  }
  const std::string_view owner = top.value("SlurmdUser");
  if (!user.empty() && user != "JobAcctGatherType" && !owner.empty() && owner != "root" && owner != "0") {
    report.warning(top.where("SlurmdUser"),
                   fmt::format("`{}={}` works only when slurmd runs as root", user, top.value(user)),
                   "Delete `SlurmdUser`, or use another plugin.");
  }
  if (context.release == Release::v21_08 && cgroup.is_on("TaskAffinity")) {
    report
        .error(cgroup.where("TaskAffinity"), stops_both, "`TaskAffinity=yes` was removed in 21.08",
               std::string(find_key(Scope::cgroup, "TaskAffinity")->advice))
        .accepted_by(ReleaseSet::before(Release::v21_08));
  }
}

}  // namespace

extern const Rule cgroup_settings_rule{
    .name = "cgroup-settings",
    .summary = "cgroup.conf and slurm.conf disagree about control groups.",
    .explanation =
        "The Constrain settings take effect only under task/cgroup. The cgroup plugins need slurmd to run "
        "as root, and cannot be used while CgroupPlugin is `disabled`.",
    .bad =
        "--- cgroup.conf\n"
        "ConstrainCores=yes\n",
    .good =
        "TaskPlugin=task/cgroup\n"
        "--- cgroup.conf\n"
        "ConstrainCores=yes\n",
    .check = check_cgroup_settings,
};

}  // namespace confc::lint
