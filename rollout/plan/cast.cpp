#include "rollout/plan/cast.h"

namespace confc::rollout {
namespace {

// The first slurmctld is the one in charge, since hosts are in the order of SlurmctldHost.
void add_daemon(Tiers& tiers, const HostPlan& host, Daemon daemon, bool may_lead) {
  const bool leads = may_lead && tiers[controller_tier].empty();
  tiers[daemon != slurmctld ? node_tier : leads ? controller_tier : backup_tier].push_back(host.task(daemon));
}

void add_host(const Plan& plan, const HostPlan& host, Cast& cast) {
  bool involved = host.changes_files() || host.is_controller();
  for (const Daemon daemon : all_daemons) {
    const DaemonPlan& each = host.daemons[daemon];
    if (each.stops()) add_daemon(cast.stopping, host, daemon, plan.method == Method::stop_start);
    if (each.starts()) add_daemon(cast.starting, host, daemon, plan.method == Method::stop_start);
    involved = involved || each.stops() || each.starts();
    if (each.refresh != Refresh::reload) continue;
    cast.reconfigures = true;
    if (!host.cache_dir.empty()) cast.served.emplace(host.name, host.cache_dir);
    if (host.served || (daemon == slurmd && !host.deadly_option.empty())) continue;
    add_daemon(cast.reloading, host, daemon, true);
    involved = true;
  }
  if (host.daemons[slurmd].stops()) {
    for (const std::string& node : host.nodes) cast.stopping_nodes.emplace(node, host.task(slurmd));
  }
  if (host.is_controller()) cast.controllers.push_back({host.name});
  if (involved) cast.involved.push_back({host.name});
  if (host.changes_files()) cast.writers.push_back({host.name});
}

}  // namespace

std::vector<Cast> casts_of(const Plan& plan) {
  std::vector<Cast> casts(plan.last_wave + 1);
  for (std::size_t wave = 0; wave < casts.size(); ++wave) casts[wave].wave = wave;
  for (const HostPlan& host : plan.hosts) {
    if (host.reached()) {
      add_host(plan, host, casts[host.wave]);
    } else if (host.presence != Presence::powered_down && plan.reloads_controller()) {
      // Those of them that are configless get the files through Slurm.
      casts.back().reconfigures = casts.back().reconfigures || serves_configs(plan.after);
    }
  }
  return casts;
}

std::vector<Task> in_all(std::span<const Cast> casts, std::vector<Task> Cast::* list) {
  std::vector<Task> tasks;
  for (const Cast& cast : casts) tasks.insert(tasks.end(), (cast.*list).begin(), (cast.*list).end());
  return tasks;
}

}  // namespace confc::rollout
