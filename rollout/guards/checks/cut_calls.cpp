#include <algorithm>

#include "rollout/guards/guard.h"

namespace confc::rollout {
namespace {

bool has_jobs_for(const Snapshot& live, const HostFacts& host, Daemon daemon) {
  if (daemon == slurmctld) return std::ranges::any_of(live.jobs, &LiveJob::running);
  return std::ranges::any_of(host.nodes, [&](const std::string& name) {
    const LiveNode* node = live.node(name);
    return node != nullptr && node->state.busy;
  });
}

void check_cut_calls(const FleetFacts& facts, const Plan& plan, Objections& objections) {
  if (!facts.slurm) return;
  const std::set<Task> stopped = plan.stopped();
  Tally exposed;
  for (const HostFacts& host : facts.hosts) {
    for (const Daemon daemon : {slurmctld, slurmd}) {
      const Service& service = host.services[daemon];
      if (!service.cuts_calls || !stopped.contains({host.name, service.unit}) ||
          !has_jobs_for(*facts.slurm, host, daemon))
        continue;
      exposed.add(host.name, "nft or ss is missing, so an srun that calls while the daemon stops can fail");
      break;
    }
  }
  for (const std::string& line : exposed.lines())
    objections.warn(line, "Install nftables and iproute. No service of theirs needs to run.");
}

}  // namespace

extern const Guard cut_calls_guard{.name = "cut-calls", .asks_slurm = true, .check = check_cut_calls};

}  // namespace confc::rollout
