#include <algorithm>
#include <unordered_set>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "rollout/guards/guard.h"
#include "rollout/plan/canaries.h"

namespace confc::rollout {
namespace {

void check_wave_options(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  const spec::Fleet& fleet = plan.intent.options.fleet;
  if (plan.waves.empty() || (fleet.canary.empty() && fleet.batch.empty())) return;
  std::unordered_set<std::string_view> known;
  for (const HostPlan& host : plan.hosts) {
    known.insert(host.name);
    known.insert(host.nodes.begin(), host.nodes.end());
  }
  std::vector<std::string> unknown = names_in(fleet.canary);
  std::erase_if(unknown, [&](const std::string& name) { return known.contains(name); });
  if (!unknown.empty())
    objections.refuse(fmt::format("the canary {} is no host of this fleet", fold_host_set(unknown)),
                      "Mend --canary.");
  if (!concerns_only_nodes(facts, plan)) {
    objections.warn("this change goes to all hosts at once, whatever --canary and --batch say",
                    "It concerns the controller, and the nodes must agree with that.");
  } else if (!plan.intent.options.copy) {
    objections.warn("there are no waves with --no-copy, since every host has the files already");
  }
}

}  // namespace

extern const Guard wave_options_guard{
    .name = "waves",
    .check = check_wave_options,
};

}  // namespace confc::rollout
