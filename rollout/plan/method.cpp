#include "rollout/plan/method.h"

#include <algorithm>
#include <set>

#include "rollout/observe/loaded.h"
#include "rollout/observe/start_options.h"

namespace confc::rollout {
namespace {

bool touches(const FileWork& work, const std::set<std::string>& names) {
  return std::ranges::any_of(work.writes,
                             [&](const FileWrite& write) {
                               return write.old_sum != write.new_sum && names.contains(write.name);
                             }) ||
         std::ranges::any_of(work.removals, [&](const std::string& name) { return names.contains(name); });
}

// Whether a host's files differ from the controller's present ones in any of `names`.
bool differs(const HostFacts& host, const HostFacts& head, const std::set<std::string>& names) {
  return std::ranges::any_of(names, [&](const std::string& name) {
    return host.files.contains(name) && host.files.at(name).sum != head.files.at(name).sum;
  });
}

void find_outdated(const FleetFacts& facts, Plan& plan) {
  const std::set<std::string> held = files_in_memory(facts.versions);
  // Slurm compares a hash of these, so the daemons must read even a new comment.
  const std::set<std::string> hashed = hashed_files(facts.versions);
  const HostFacts& head = *facts.host(facts.site.head);
  for (std::size_t i = 0; i < plan.hosts.size(); ++i) {
    HostPlan& host = plan.hosts[i];
    // The changes say what is needed only of a host that starts from the controller's files.
    const bool harmless = plan.needs == diff::Needs::nothing && !differs(facts.hosts[i], head, held);
    host.outdated = facts.hosts[i].files_newer_than_slurmd || touches(host.files, harmless ? hashed : held);
  }
}

Method method_for(const FleetFacts& facts, Plan& plan) {
  const HostPlan& head = *std::ranges::find(plan.hosts, facts.site.head, &HostPlan::name);
  const bool in_doubt = !facts.versions.before || facts.versions.before_is_guess || head.unsettled ||
                        head.daemons[slurmctld].runs != head.daemons[slurmctld].should_run;
  if (in_doubt || head.outdated || facts.versions.pending_on_disk) {
    plan.needs = std::max(plan.needs, in_doubt ? diff::Needs::restart : diff::Needs::reconfigure);
    const std::string& strategy = plan.intent.options.fleet.strategy;
    const bool wanted = strategy == "reconfigure" || strategy == "auto";
    return wanted && plan.needs == diff::Needs::reconfigure && facts.slurm ? Method::reconfigure
                                                                           : Method::stop_start;
  }
  if (plan.mends || std::ranges::any_of(plan.hosts, [](const HostPlan& host) {
        const DaemonPlan& daemon = host.daemons[slurmd];
        return host.outdated || host.cache_is_stale || (host.changes_files() && daemon.starts());
      })) {
    return Method::catch_up;
  }
  return std::ranges::any_of(plan.hosts, &HostPlan::changes_files) ? Method::files_only : Method::none;
}

// With -c, slurmd wipes the sockets and scripts of its jobs. With -b it reports a reboot, which a controller
// believes unless it has just restarted and knows the node only from the files.
std::string deadly_option(const FleetFacts& facts, const Plan& plan, const HostFacts& host) {
  const std::string options = start_options(host.services[slurmd], slurmd);
  if (options.find('c') != std::string::npos) return "-c";
  if (options.find('b') == std::string::npos || !facts.slurm) return {};
  const bool forgiven = plan.after.config->number("ReturnToService") == 2 &&
                        facts.slurm->settings.value("ReturnToService") == "2";
  const bool remembered = std::ranges::any_of(host.nodes, [&](const std::string& name) {
    const LiveNode* node = facts.slurm->node(name);
    return node != nullptr && (node->state.cloud || node->state.dynamic || node->state.stands_in);
  });
  return !forgiven && (remembered || plan.method == Method::catch_up) ? "-b" : "";
}

Refresh refresh_of(const Plan& plan, const HostPlan& host, Daemon daemon, bool can_reconfigure) {
  if (plan.method == Method::none || plan.method == Method::files_only) return Refresh::none;
  if (host.unsettled) return Refresh::restart;
  if (plan.method == Method::catch_up) {
    if (host.cache_is_stale && can_reconfigure) return Refresh::reload;
    return host.outdated || host.cache_is_stale ? Refresh::restart : Refresh::none;
  }
  if (plan.needs >= diff::Needs::restart || !can_reconfigure) return Refresh::restart;
  if (host.served || (daemon == slurmd && !host.deadly_option.empty())) return Refresh::reload;
  // A reconfigure reaches neither a standby controller nor a sackd with files of its own.
  const bool missed = daemon == sackd || (daemon == slurmctld && host.role == Role::backup);
  return plan.method == Method::stop_start || missed ? Refresh::restart : Refresh::reload;
}

}  // namespace

void choose_method(const FleetFacts& facts, Plan& plan) {
  plan.mends =
      std::ranges::any_of(plan.hosts, [](const HostPlan& host) { return host.unsettled && host.reached(); });
  find_outdated(facts, plan);
  plan.method = method_for(facts, plan);
  for (std::size_t i = 0; i < plan.hosts.size(); ++i) {
    HostPlan& host = plan.hosts[i];
    if (!host.reached()) continue;
    host.deadly_option = deadly_option(facts, plan, facts.hosts[i]);
    for (const Daemon daemon : all_daemons) {
      DaemonPlan& each = host.daemons[daemon];
      const bool can_reconfigure =
          facts.site.asked_slurm && !facts.hosts[i].services[daemon].misses_reconfigure;
      if (each.runs && each.should_run) each.refresh = refresh_of(plan, host, daemon, can_reconfigure);
    }
  }
  // Going back to a slurm.conf that the controller never ran could do harm of its own.
  const bool runs_its_file = facts.slurm && facts.slurm->settings.hash == live::LiveSettings::Hash::match;
  const HostPlan& head = *std::ranges::find(plan.hosts, facts.site.head, &HostPlan::name);
  plan.reversible = !facts.versions.pending_on_disk || (runs_its_file && head.changes_files());
}

}  // namespace confc::rollout
