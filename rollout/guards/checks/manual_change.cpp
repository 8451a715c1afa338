#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

void check_manual_change(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  for (const diff::Change& change : plan.changes) {
    // These have guards of their own.
    const bool guarded = change.subject == "ClusterName" || change.subject == "StateSaveLocation" ||
                         change.subject == "SlurmctldHost" || change.subject == "ControlMachine";
    if (change.needs == diff::Needs::manual && !guarded) {
      objections.refuse(diff::describe(change) + " takes more than a restart", change.why);
    }
  }
  if (!facts.versions.before || !serves_configs(*facts.versions.before) || serves_configs(plan.after)) return;
  std::vector<std::string> served;
  for (const HostPlan& host : plan.hosts) {
    if (host.served) served.push_back(host.name);
  }
  if (served.empty()) return;
  objections.refuse(
      fmt::format("the controller stops serving files, which {} depend on", fold_host_set(served)),
      "First give those hosts files of their own, and drop --conf-server.");
}

}  // namespace

extern const Guard manual_change_guard{
    .name = "manual-change",
    .override_flag = "--allow-manual-change",
    .override_help = "Make a change that needs further steps by hand",
    .check = check_manual_change,
};

}  // namespace confc::rollout
