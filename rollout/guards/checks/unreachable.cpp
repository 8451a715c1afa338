#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/source/text.h"
#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

void check_unreachable(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  Tally missing;
  std::vector<std::string> strangers;
  for (const HostPlan& host : plan.hosts) {
    if (host.reached() || host.excused) continue;
    missing.add(host.name, host.absence);
    if (host.role == Role::login) strangers.push_back(host.name);
    if (host.name == facts.site.active) {
      objections.refuse(fmt::format("{} is the controller in charge, and cannot be left out", host.name));
    } else if (host.role == Role::backup) {
      objections.warn(fmt::format("the controller {} would come back with its old files", host.name),
                      "Keep its slurmctld from starting until a later run has reached it.");
    }
  }
  const std::size_t count = missing.names().size();
  if (count <= plan.intent.options.fleet.max_unreachable.value_or(0)) return;
  std::string remedy = fmt::format("Mend that, or pass --max-unreachable {} to leave {} for a later run.",
                                   count, count == 1 ? "it" : "them");
  if (!strangers.empty()) {
    remedy = fmt::format("The cluster has no node {}: check --nodes and extra_hosts for a misspelling.\n{}",
                         fold_host_set(strangers), remedy);
  }
  objections.refuse(fmt::format("cannot reach {}:\n{}", counted(count, "host"), join(missing.lines(), "\n")),
                    remedy);
}

}  // namespace

extern const Guard unreachable_guard{
    .name = "unreachable",
    .check = check_unreachable,
};

}  // namespace confc::rollout
