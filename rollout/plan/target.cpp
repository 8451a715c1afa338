#include "rollout/plan/target.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "rollout/observe/mismatch.h"

namespace confc::rollout {
namespace {

bool is_usable(const LiveNode* live) {
  return live != nullptr && !live->down() && !live->rejected() && !live->powered_down();
}

bool is_up(const HostPlan& host, const LiveNode* live) {
  return is_usable(live) && (host.reached() ? host.daemons[slurmd].runs : live->responding());
}

// The nodes of the hosts that take part or are left out, where `counts` says so.
template <typename Test>
HealthyState with_nodes(const FleetFacts& facts, const Plan& plan, const Test& counts) {
  HealthyState state;
  for (const HostPlan& host : plan.hosts) {
    if (host.name == facts.site.head) state.controller = host.task(slurmctld);
    if (!host.reached() && host.presence != Presence::left_out) continue;
    for (const std::string& name : host.nodes) {
      if (counts(host, name, facts.slurm ? facts.slurm->node(name) : nullptr))
        state.nodes.emplace(name, host.task(slurmd));
      if (host.deadly_option == "-b" && host.daemons[slurmd].starts()) state.rebooting.insert(name);
    }
    for (const Daemon daemon : all_daemons) {
      if (host.daemons[daemon].refresh == Refresh::reload) state.reloaded.insert(host.task(daemon));
    }
  }
  state.mends = plan.mends;
  return state;
}

// A backup that starts while its primary is stopped would wait SlurmctldTimeout before it took charge.
std::string takeover_index(const Plan& plan, const Cluster& cluster, bool DaemonPlan::* running) {
  for (std::size_t i = 0; i < cluster.controllers.size(); ++i) {
    const auto host = std::ranges::find(plan.hosts, cluster.controllers[i].name, &HostPlan::name);
    if (host != plan.hosts.end() && host->daemons[slurmctld].*running) return i == 0 ? "" : std::to_string(i);
  }
  return {};
}

TargetState target_of(HealthyState health, const Plan& plan, const Cluster& cluster,
                      const std::vector<ManagedFile>& files, bool DaemonPlan::* running) {
  health.logs = {std::string(cluster.config->value("SlurmctldLogFile")),
                 std::string(cluster.config->value("SlurmdLogFile"))};
  TargetState target{.controller = {.takeover = takeover_index(plan, cluster, running),
                                    .limit = plan.patience,
                                    .logs = health.logs}};
  if (!target.controller.takeover.empty())
    target.controller.limit += Seconds{cluster.config->number("SlurmctldTimeout")};
  for (const ManagedFile& file : files) {
    if (file.name.find('/') == std::string::npos) target.served_sums[file.name] = sha256(file.bytes);
  }
  target.health = std::make_shared<HealthyState>(std::move(health));
  return target;
}

}  // namespace

TargetState target_on_new_files(const FleetFacts& facts, const Plan& plan) {
  std::unordered_set<std::string> up_before;
  if (plan.mends)
    up_before.insert(facts.site.last_run->up_nodes.begin(), facts.site.last_run->up_nodes.end());
  HealthyState health =
      with_nodes(facts, plan, [&](const HostPlan& host, const std::string& name, const LiveNode* live) {
        const auto id = plan.after.find_node(name);
        if (!id && (live == nullptr || !live->state.dynamic)) return false;
        if (id && (plan.after.nodes[*id].state == NodeState::down ||
                   plan.after.nodes[*id].state == NodeState::future))
          return false;
        const bool joins = live == nullptr || is_usable(live) || up_before.contains(name);
        return is_up(host, live) || (host.daemons[slurmd].should_run && joins);
      });
  health.heals = plan.mends;
  if (plan.reloads_controller()) health.cluster = plan.after;
  if (facts.slurm && facts.versions.before && !facts.versions.before_is_guess)
    health.mismatches = live_mismatches(*facts.versions.before, *facts.slurm);
  return target_of(std::move(health), plan, plan.after, plan.intent.files, &DaemonPlan::should_run);
}

TargetState target_on_old_files(const FleetFacts& facts, const Plan& plan) {
  HealthyState health =
      with_nodes(facts, plan, [](const HostPlan& host, const std::string& /*name*/, const LiveNode* live) {
        return is_up(host, live);
      });
  health.heals = true;
  // Going back restarts them, if they were told to reload at all.
  health.reloaded.clear();
  const Cluster& before = facts.versions.before ? *facts.versions.before : plan.after;
  return target_of(std::move(health), plan, before, plan.old_files, &DaemonPlan::runs);
}

}  // namespace confc::rollout
