#include <algorithm>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/lint/support/settings.h"
#include "compiler/source/text.h"

namespace confc::lint {
namespace {

void check_option_requirements(const Context& context, const TopLevel& top, Report& report) {
  const auto require = [&](std::string_view key, std::string_view option, bool is_unmet,
                           std::string_view needed) {
    if (!is_unmet || !context.config.option(key, option)) return;
    report.warning(top.where(key, option), fmt::format("`{}` does nothing without {}", option, needed),
                   "Set that, or delete the option.");
  };
  const bool is_linear = top.plugin("SelectType") == "linear";
  const bool never_preempts = top.plugin("PreemptType") == "none";
  const std::string_view user = top.value("SlurmUser");
  require("SchedulerParameters", "reduce_completing_frag", top.number("CompleteWait") == 0U,
          "a `CompleteWait`");
  require("SchedulerParameters", "bf_busy_nodes", is_linear, "`SelectType=select/cons_tres`");
  require("PreemptParameters", "reclaim_licenses", is_linear, "`SelectType=select/cons_tres`");
  require("PreemptParameters", "youngest_first", never_preempts, "a `PreemptType`");
  require("SlurmctldParameters", "allow_user_triggers", !user.empty() && user != "root" && user != "0",
          "`SlurmUser=root`");
  require("SwitchParameters", "fm_url",
          context.release >= Release::v24_05 && !context.config.slurm.incomplete &&
              !top.mentions("SlurmctldParameters", "enable_stepmgr"),
          "`SlurmctldParameters=enable_stepmgr`");
  for (const std::string_view needed : {"fm_url", "fm_mtls_cert", "fm_mtls_key"}) {
    require("SwitchParameters", "fm_mtls_url", !context.config.option("SwitchParameters", needed),
            fmt::format("`{}`", needed));
  }
  const std::string_view topology = top.plugin("TopologyPlugin");
  require(
      "TopologyParam", "RouteTree",
      !context.config.topology_yaml && (topology == "default" || topology == "none" || topology == "flat"),
      "`TopologyPlugin=topology/tree`");
}

void check_plugin_requirements(const Context& context, const TopLevel& top, Report& report) {
  const auto require = [&](std::string_view key, std::string_view plugin, bool is_unmet,
                           std::string_view needed) -> Finding* {
    if (!is_unmet || top.plugin(key) != plugin) return nullptr;
    return &report.warning(top.where(key), fmt::format("`{}={}` needs {}", key, top.value(key), needed),
                           "Set that, or choose another plugin.");
  };
  if (Finding* finding =
          require("JobCompType", "script", top.lacks("JobCompLoc"), "`JobCompLoc`, the script's path");
      finding != nullptr && context.release >= Release::v23_02) {
    make_error(*finding, stops_slurmctld).accepted_by(ReleaseSet::before(Release::v23_02));
  }
  require("MCSPlugin", "account", top.plugin("AccountingStorageType") == "none",
          "`AccountingStorageType=accounting_storage/slurmdbd`");
  require("HttpParserType", "llhttp_parser", top.plugin("UrlParserType") == "libhttp_parser",
          "`UrlParserType=url_parser/internal`");
  require("PreemptType", "qos", top.has("PreemptMode", "SUSPEND") && top.plugin("SelectType") == "linear",
          "`SelectType=select/cons_tres` to suspend jobs");
}

void check_memory_requirements(const Context& context, const TopLevel& top, Report& report) {
  const TopLevel cgroup(context.config, context.config.cgroup);
  if (cgroup.find("MemorySwappiness") != nullptr &&
      parse_boolean(cgroup.value("ConstrainSwapSpace")) == false) {
    report.note(cgroup.where("MemorySwappiness"),
                "`MemorySwappiness` does nothing without `ConstrainSwapSpace=yes`",
                "Set that, or delete it.");
  }
  const auto counts_memory = [](const Partition& partition) { return partition.resources.memory; };
  if (cgroup.is_on("ConstrainRAMSpace") && top.has_plugin("TaskPlugin", "cgroup") &&
      !context.config.slurm.incomplete && top.is_sound("SelectTypeParameters") &&
      !context.cluster.partitions.empty() &&
      std::ranges::none_of(context.cluster.partitions, counts_memory)) {
    report.note(cgroup.where("ConstrainRAMSpace"),
                "`ConstrainRAMSpace` needs memory to be scheduled, and `SelectTypeParameters` leaves it out",
                "Use CR_Core_Memory, or another value that ends in _Memory.");
  }
}

// A node that is powered down has no slurmd to run anything.
void check_power_up_location(const Context& context, const TopLevel& top, Report& report) {
  for (const Record& record : context.config.slurm.records) {
    if (record.scope != Scope::power_action || record.head.value != top.value("ResumeProgram") ||
        !iequals(record.settings.text("Location"), "slurmd"))
      continue;
    report
        .warning(top.where("ResumeProgram"), "this action runs on the node, which is then powered down",
                 "Give it `Location=slurmctld`.")
        .with_related(record.head.span(), "The action");
  }
}

void check_unmet_requirement(const Context& context, Report& report) {
  const TopLevel top(context);
  check_option_requirements(context, top, report);
  check_plugin_requirements(context, top, report);
  check_memory_requirements(context, top, report);
  check_power_up_location(context, top, report);
}

}  // namespace

extern const Rule unmet_requirement_rule{
    .name = "unmet-requirement",
    .summary = "A setting needs another, by Slurm's manual, and does nothing without it.",
    .explanation =
        "Slurm mostly starts and says nothing. From 23.02, jobcomp/script without its script stops "
        "slurmctld.",
    .bad = "SchedulerParameters=reduce_completing_frag\n",
    .good = "SchedulerParameters=reduce_completing_frag\nCompleteWait=32\n",
    .check = check_unmet_requirement,
};

}  // namespace confc::lint
