#include <fmt/format.h>

#include "compiler/source/text.h"
#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

bool kills_children(const Service& service) {
  return service.running && (service.kill_mode == "control-group" || service.kill_mode == "mixed");
}

// Under cgroup/v2 the job steps live in a scope of their own, out of the unit's reach.
std::vector<Op> ask_for_step_scope(const FleetFacts& /*facts*/, const Intent& /*intent*/,
                                   const HostFacts& host) {
  if (!kills_children(host.services[slurmd])) return {};
  return {attempt({"systemctl", "is-active", "*slurmstepd.scope"})};
}

void check_kill_mode(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  const std::set<Task> stopped = plan.stopped();
  Tally deadly;
  for (const HostFacts& host : facts.hosts) {
    const Service& service = host.services[slurmd];
    if (!kills_children(service) || !stopped.contains({host.name, service.unit})) continue;
    if (is_out_of_use(facts, host)) continue;
    const std::span<const Answer> scope = host.answers("kill-mode");
    if (!scope.empty() && scope[0].status == 0 && scope[0].text.starts_with("active\n")) continue;
    deadly.add(host.name,
               printable(fmt::format("the unit {} has KillMode={}, so stopping it kills the node's jobs",
                                     service.unit, service.kill_mode)));
  }
  for (const std::string& line : deadly.lines()) {
    objections.refuse(line, "Set KillMode=process with `systemctl edit`, which needs no restart.");
  }
}

}  // namespace

extern const Guard kill_mode_guard{
    .name = "kill-mode",
    .override_flag = "--allow-killing-units",
    .override_help = "Stop a slurmd whose unit takes the node's jobs with it",
    .asks_slurm = true,
    .check = check_kill_mode,
    .probe = ask_for_step_scope,
};

}  // namespace confc::rollout
