#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/settings.h"

namespace confc::lint {
namespace {

void check_identity(const TopLevel& top, Report& report) {
  const Setting* name = top.find("ClusterName");
  const bool lacks_name = top.lacks("ClusterName") || (name != nullptr && name->value.empty());
  if (lacks_name) {
    report.error(top.where("ClusterName"), stops_both, "the cluster has no `ClusterName`",
                 "Add `ClusterName=NAME`.");
  }
  if (top.lacks("SlurmctldHost") && top.lacks("ControlMachine")) {
    report.error(top.where("SlurmctldHost"), stops_both, "no `SlurmctldHost` names the controller",
                 "Add `SlurmctldHost=NAME`, with what `hostname -s` prints on it.");
  }
}

void check_companions(const TopLevel& top, Release release, Report& report) {
  const auto require = [&](bool applies, std::string_view name, std::string_view needed) {
    if (!applies || !top.lacks(needed)) return;
    report.error(top.where(name), stops_both, fmt::format("this `{}` needs `{}`", name, needed),
                 fmt::format("Set `{}`, or delete `{}`.", needed, name));
  };
  require(top.number("SlurmSchedLogLevel") > 0U, "SlurmSchedLogLevel", "SlurmSchedLogFile");
  require(top.find("MCSParameters") != nullptr, "MCSParameters", "MCSPlugin");
  require(top.value("MCSPlugin") == "mcs/group", "MCSPlugin", "MCSParameters");
  if (top.plugin("RoutePlugin") == "topology" && release < Release::v23_11 &&
      top.is_sound("TopologyPlugin") && top.plugin("TopologyPlugin") != "tree") {
    report.error(top.where("RoutePlugin"), stops_both, "route/topology needs `TopologyPlugin=topology/tree`",
                 "Set that, or delete `RoutePlugin`.");
  }
  if (top.lacks("SlurmctldHost") && top.find("ControlMachine") != nullptr) {
    require(top.find("BackupAddr") != nullptr, "BackupAddr", "BackupController");
    require(top.mentions("ControlMachine", ","), "ControlMachine", "ControlAddr");
  }
  if (top.find("MCSParameters") != nullptr && top.find("MCSPlugin") != nullptr &&
      top.plugin("MCSPlugin") == "none") {
    report.warning(top.where("MCSParameters"), "`MCSParameters` has no effect under `mcs/none`",
                   "Choose an MCSPlugin, or delete the line.");
  }
}

void check_database_daemon(const TopLevel& dbd, Report& report) {
  if (dbd.lacks("StorageType")) {
    report.error(dbd.where("StorageType"), stops_slurmdbd, "slurmdbd.conf has no `StorageType`",
                 "Add `StorageType=accounting_storage/mysql`.");
  }
  if (dbd.lacks("DbdHost")) {
    report.warning(dbd.where("DbdHost"),
                   "slurmdbd.conf has no `DbdHost`, so slurmdbd logs an error and takes localhost",
                   "Add `DbdHost=NAME`.");
  }
}

void check_missing_setting(const Context& context, Report& report) {
  check_identity(TopLevel(context), report);
  check_companions(TopLevel(context), context.release, report);
  check_database_daemon(TopLevel(context.config, context.config.slurmdbd), report);
}

}  // namespace

extern const Rule missing_setting_rule{
    .name = "missing-setting",
    .summary = "A setting that a daemon needs is missing.",
    .explanation =
        "slurm.conf must name the cluster and a controller, and slurmdbd.conf a StorageType. Some settings "
        "need another beside them, such as a log file for SlurmSchedLogLevel.",
    .bad =
        "--- slurm.conf\n"
        "SlurmctldHost=ctl1\n",
    .good =
        "--- slurm.conf\n"
        "ClusterName=demo\n"
        "SlurmctldHost=ctl1\n",
    .check = check_missing_setting,
};

}  // namespace confc::lint
