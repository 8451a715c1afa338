#include <algorithm>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

void check_left_out(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  if (!plan.reloads_controller()) return;
  const auto alive = [&](const std::string& name) {
    const LiveNode* node = facts.slurm ? facts.slurm->node(name) : nullptr;
    return plan.after.find_node(name) && (!facts.slurm || (node != nullptr && !node->down()));
  };
  std::vector<std::string> names;
  for (const HostPlan& host : plan.hosts) {
    if (host.presence == Presence::left_out && std::ranges::any_of(host.nodes, alive))
      names.push_back(host.name);
  }
  if (names.empty()) return;
  objections.warn(
      fmt::format("--nodes leaves the live nodes {} on the old files{}", fold_host_set(names),
                  serves_configs(plan.after) ? ", unless they are configless" : ""),
      "Nodes that disagree with the controller can lose messages and fail jobs. Leave out --nodes to "
      "change the whole fleet.");
}

}  // namespace

extern const Guard left_out_guard{
    .name = "left-out",
    .check = check_left_out,
};

}  // namespace confc::rollout
