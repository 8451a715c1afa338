#include "rollout/plan/canaries.h"

#include <algorithm>
#include <unordered_set>

namespace confc::rollout {
namespace {

bool is_for_nodes(const Versions& versions, const std::string& name) {
  if (versions.is_main(name)) {
    const auto is_cgroup = [&](const ConfigFile& file) {
      return file.name == name && file.scope == Scope::cgroup;
    };
    return std::ranges::any_of(versions.after.config->files, is_cgroup) ||
           (versions.before && std::ranges::any_of(versions.before->config->files, is_cgroup));
  }
  return versions.use_of(name).value_or(workspace::FileUse{}).where != workspace::FileUse::Where::controllers;
}

// How well a host would do as a canary: best is one with room for a job, and 0 will not do.
int fitness_of(const FleetFacts& facts, const HostPlan& host) {
  if (host.nodes.empty() || !host.daemons[slurmd].runs || !host.left_behind.empty()) return 0;
  const LiveNode* node = facts.slurm ? facts.slurm->node(host.nodes.front()) : nullptr;
  if (node == nullptr) return 1;
  if (node->down() || node->state.drain || !node->responding()) return 0;
  return node->state.full ? 1 : node->state.busy ? 2 : 3;
}

std::unordered_set<std::string> choose_canaries(const FleetFacts& facts, const Plan& plan) {
  const std::vector<std::string> named = names_in(plan.intent.options.fleet.canary);
  std::unordered_set<std::string> canaries(named.begin(), named.end());
  if (!named.empty()) {
    for (const HostPlan& host : plan.hosts) {
      if (std::ranges::any_of(host.nodes, [&](const std::string& node) { return canaries.contains(node); }))
        canaries.insert(host.name);
    }
    return canaries;
  }
  std::map<std::size_t, std::pair<int, const HostPlan*>> best;
  for (const HostPlan& host : plan.hosts) {
    const int fitness = host.is_changed() ? fitness_of(facts, host) : 0;
    if (fitness > best[host.kind].first) best[host.kind] = {fitness, &host};
  }
  for (const auto& [kind, choice] : best) {
    if (choice.second != nullptr) canaries.insert(choice.second->name);
  }
  return canaries;
}

// A reconfigure serves the files to all configless hosts at once, whereas each fetches its own as it starts.
void restart_served_nodes(Plan& plan) {
  for (HostPlan& host : plan.hosts) {
    Refresh& refresh = host.daemons[slurmd].refresh;
    if (host.served && refresh == Refresh::reload && host.deadly_option.empty()) refresh = Refresh::restart;
  }
}

bool is_reloaded(const HostPlan& host) {
  return std::ranges::count(host.daemons, Refresh::reload, &DaemonPlan::refresh) != 0;
}

}  // namespace

bool concerns_only_nodes(const FleetFacts& facts, const Plan& plan) {
  const Versions& versions = facts.versions;
  const HostPlan& head = *std::ranges::find(plan.hosts, facts.site.head, &HostPlan::name);
  if (!versions.before || versions.before_is_guess || versions.pending_on_disk || head.unsettled ||
      !head.daemons[slurmctld].runs)
    return false;
  return std::ranges::all_of(head.files.writes,
                             [&](const FileWrite& write) { return is_for_nodes(versions, write.name); }) &&
         std::ranges::all_of(head.files.removals,
                             [&](const std::string& name) { return is_for_nodes(versions, name); });
}

void assign_waves(const FleetFacts& facts, Plan& plan) {
  const RunOptions& options = plan.intent.options;
  const bool asked = !options.fleet.canary.empty() || !options.fleet.batch.empty();
  if ((!asked && !facts.slurm) || !options.copy || !concerns_only_nodes(facts, plan)) return;
  if (plan.method == Method::stop_start) restart_served_nodes(plan);
  const std::unordered_set<std::string> canaries = choose_canaries(facts, plan);
  std::vector<HostPlan*> queue;
  std::vector<HostPlan*> last;
  for (HostPlan& host : plan.hosts) {
    if (!host.is_changed() || host.is_controller()) continue;
    if (plan.method == Method::reconfigure && host.served) continue;
    if (host.nodes.empty() || (plan.method != Method::reconfigure && is_reloaded(host))) {
      last.push_back(&host);
    } else if (!canaries.contains(host.name)) {
      queue.push_back(&host);
    }
  }
  const auto changed = std::ranges::count_if(
      plan.hosts, [](const HostPlan& host) { return host.is_changed() && !host.nodes.empty(); });
  if (queue.empty()) return;
  const std::uint64_t batch = std::max<std::uint64_t>(
      1, spec::share_of(options.fleet.batch, static_cast<std::uint64_t>(changed)).value_or(queue.size()));
  // Without any canary, the first batch goes with the controllers.
  const std::size_t first = std::ssize(queue) == changed ? 0 : 1;
  for (std::size_t i = 0; i < queue.size(); ++i) queue[i]->wave = first + i / batch;
  plan.last_wave = queue.back()->wave;
  for (HostPlan* host : last) host->wave = plan.last_wave;
}

}  // namespace confc::rollout
