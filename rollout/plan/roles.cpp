#include "rollout/plan/roles.h"

#include <algorithm>
#include <unordered_set>

namespace confc::rollout {
namespace {

class HostPlanner {
 public:
  HostPlanner(const FleetFacts& facts, const Intent& intent)
      : facts_(facts), intent_(intent), files_(facts, intent) {
    for (const ManagedFile& file : intent.files) sums_.push_back(sha256(file.bytes));
    const std::optional<Run>& last = facts.site.last_run;
    if (!last) return;
    unsettled_.insert(last->unsettled.begin(), last->unsettled.end());
    for (const auto& [why, hosts] : last->left_behind.hosts) {
      for (const std::string& host : hosts) left_behind_.emplace(host, why);
    }
    for (const Daemon daemon : all_daemons) {
      const auto found = last->daemons.find(std::string(daemon_names[daemon]));
      if (found != last->daemons.end()) owed_[daemon].insert(found->second.begin(), found->second.end());
    }
  }

  HostPlan plan(const HostFacts& host) const {
    HostPlan plan{.name = host.name, .role = role_of(host), .nodes = host.nodes, .presence = host.presence};
    plan.unsettled = unsettled_.contains(host.name);
    if (const auto why = left_behind_.find(host.name); why != left_behind_.end())
      plan.left_behind = why->second;
    plan.slurmd_failed = host.services[slurmd].failed;
    if (!host.reached()) {
      explain_absence(host, plan);
      return plan;
    }
    plan.served = is_served(host, facts_);
    plan.foreign = is_foreign(host, facts_);
    if (plan.served) plan_cache(host, plan);
    plan.files = files_.plan(host, plan.served);
    plan_daemons(host, plan);
    return plan;
  }

 private:
  const LiveNode* live(const std::string& node) const {
    return facts_.slurm ? facts_.slurm->node(node) : nullptr;
  }

  bool is_dynamic(const std::string& node) const {
    return live(node) != nullptr && live(node)->state.dynamic;
  }

  bool stays(const std::string& node) const {
    return facts_.versions.after.find_node(node) || is_dynamic(node);
  }

  std::optional<NodeState> new_state(const std::string& node) const {
    const auto id = facts_.versions.after.find_node(node);
    return id ? std::optional(facts_.versions.after.nodes[*id].state) : std::nullopt;
  }

  // Such a node runs no slurmd.
  bool is_external(const std::string& node) const {
    return new_state(node) == NodeState::external || (live(node) != nullptr && live(node)->state.external);
  }

  bool is_added(const std::string& node) const {
    if (!stays(node) || is_external(node) || new_state(node) == NodeState::future) return false;
    if (facts_.slurm) return live(node) == nullptr || live(node)->state.future;
    return !facts_.versions.before || !facts_.versions.before->find_node(node);
  }

  Role role_of(const HostFacts& host) const {
    if (host.controller()) return host.name == facts_.site.head ? Role::controller : Role::backup;
    if (host.nodes.empty()) return host.services[sackd].running ? Role::sackd : Role::login;
    return is_dynamic(host.nodes.front()) ? Role::dynamic : Role::node;
  }

  // Why nobody should expect to reach a node; empty when it should be there.
  std::string_view excuse_of(const std::string& node, const HostFacts& host) const {
    if (!stays(node)) return "it is being removed";
    if (is_external(node)) return "it is EXTERNAL";
    if (left_behind_.contains(host.name)) return "an earlier run left it behind";
    if (live(node) != nullptr ? live(node)->state.down : new_state(node) == NodeState::down)
      return "it is DOWN";
    if (host.let_us_in && new_state(node) != NodeState::future) return {};
    const bool new_node = is_added(node) && facts_.versions.before;
    // A node that was added while it was absent has never registered.
    const bool never_seen = live(node) != nullptr && live(node)->state.unknown && skipped_before(node);
    return new_node || never_seen || new_state(node) == NodeState::future ? "it is not built yet" : "";
  }

  bool skipped_before(const std::string& name) const {
    const std::optional<Run>& last = facts_.site.last_run;
    return last && std::ranges::find(last->skipped, name) != last->skipped.end();
  }

  void explain_absence(const HostFacts& host, HostPlan& plan) const {
    if (host.presence == Presence::powered_down || host.presence == Presence::left_out) {
      plan.absence = host.presence == Presence::left_out ? "left out by --nodes" : "powered down";
      plan.excused = true;
      return;
    }
    plan.absence = host.problem;
    plan.excused = !host.controller() && !host.nodes.empty() &&
                   std::ranges::none_of(
                       host.nodes, [&](const std::string& node) { return excuse_of(node, host).empty(); });
    if (plan.excused)
      plan.absence = std::string(excuse_of(host.nodes.front(), host)) + " (" + host.problem + ")";
  }

  void plan_cache(const HostFacts& host, HostPlan& plan) const {
    const auto main = host.cache.find("slurm.conf");
    if (main == host.cache.end() || main->second.sum.empty() || !facts_.versions.before) return;
    if (!host.services[slurmd].running && !host.services[sackd].running) return;
    plan.cache_dir = cache_dir(host, *facts_.versions.before);
    for (std::size_t i = 0; i < intent_.files.size(); ++i) {
      const std::string& sum = host.cache.at(intent_.files[i].name).sum;
      plan.cache_is_stale = plan.cache_is_stale || (!sum.empty() && sum != sums_[i]);
    }
  }

  void plan_daemons(const HostFacts& host, HostPlan& plan) const {
    for (const Daemon daemon : all_daemons) {
      plan.daemons[daemon].unit = host.services[daemon].unit;
      plan.daemons[daemon].runs = host.services[daemon].running;
      plan.daemons[daemon].should_run =
          plan.daemons[daemon].runs || (plan.unsettled && owed_[daemon].contains(host.name));
    }
    // A daemon that somebody stopped stays stopped, unless nothing would work without it.
    const bool needed = !host.old_controller || (host.name == facts_.site.head && facts_.site.active.empty());
    plan.daemons[slurmctld].should_run =
        host.new_controller && (plan.daemons[slurmctld].should_run || needed);
    if (host.nodes.empty()) return;
    const bool added =
        std::ranges::any_of(host.nodes, [&](const std::string& node) { return is_added(node); });
    // It may have failed for want of these very files.
    const bool revived = plan.changes_files() && (host.services[slurmd].failed || skipped_before(host.name));
    plan.daemons[slurmd].should_run =
        (plan.daemons[slurmd].should_run || added || revived) &&
        std::ranges::any_of(host.nodes, [&](const std::string& node) { return stays(node); });
  }

  const FleetFacts& facts_;
  const Intent& intent_;
  FilePlanner files_;
  std::vector<std::string> sums_;
  std::unordered_set<std::string> unsettled_;
  std::map<std::string, std::string> left_behind_;
  std::array<std::unordered_set<std::string>, 3> owed_;
};

}  // namespace

std::vector<HostPlan> plan_hosts(const FleetFacts& facts, const Intent& intent) {
  const HostPlanner planner(facts, intent);
  std::vector<HostPlan> hosts;
  for (const HostFacts& host : facts.hosts) hosts.push_back(planner.plan(host));
  return hosts;
}

}  // namespace confc::rollout
