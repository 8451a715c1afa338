#include "rollout/plan/holds.h"

#include <algorithm>
#include <unordered_set>

#include "rollout/observe/query.h"

namespace confc::rollout {
namespace {

bool takes_out_of_use(std::string_view state) {
  return state == "DOWN" || state == "DRAIN" || state == "FAIL" || state == "FAILING" || state == "FUTURE";
}

std::vector<std::string> endangered_nodes(const Hazards& hazards) {
  std::set<std::string> nodes = hazards.removed_nodes;
  for (const auto& [node, why] : hazards.altered_nodes) nodes.insert(node);
  return {nodes.begin(), nodes.end()};
}

bool is_endangered(const LivePartition& partition, const Hazards& hazards) {
  // A job of any partition may also name a removed one, or exclude a removed node.
  if (!hazards.everything.empty() || !hazards.removed_partitions.empty()) return true;
  if (!hazards.removed_nodes.empty() && hazards.exclusions_count) return true;
  return hazards.altered_partitions.contains(partition.name) ||
         std::ranges::any_of(names_in(partition.nodes), [&](const std::string& node) {
           return hazards.removed_nodes.contains(node) || hazards.altered_nodes.contains(node);
         });
}

void end_partitions(const Facts& facts, Plan& plan, bool mending) {
  std::map<std::string, std::string>& old_states = plan.old_ending.partition_states;
  if (mending) old_states = facts.site.last_run->partition_states;
  for (const Hold* hold : {&plan.drain, &plan.hold}) {
    for (const auto& [name, state] : hold->partitions) {
      old_states.emplace(name, facts.slurm->partition(name)->state());
    }
  }
  for (const auto& [name, state] : old_states) {
    const Partition* next = plan.after.find_partition(name);
    const Partition* last = facts.versions.before ? facts.versions.before->find_partition(name) : nullptr;
    if (next == nullptr) continue;
    const bool edited =
        last == nullptr || last->state != next->state || (mending && next->state != PartitionState::up);
    plan.new_ending.partition_states[name] = edited ? std::string(to_string(next->state)) : state;
  }
}

void end_nodes(const Facts& facts, Plan& plan, bool mending) {
  std::unordered_set<std::string> up_before;
  if (mending) up_before.insert(facts.site.last_run->up_nodes.begin(), facts.site.last_run->up_nodes.end());
  for (const HostPlan& host : plan.hosts) {
    if (!host.reached() && host.presence != Presence::left_out) continue;
    for (const std::string& name : host.nodes) {
      const LiveNode* live = facts.slurm ? facts.slurm->node(name) : nullptr;
      const auto id = plan.after.find_node(name);
      const bool gone = !id && (live == nullptr || !live->state.dynamic);
      const std::string_view state = id ? to_string(plan.after.nodes[*id].state) : "";
      const bool usable = live != nullptr && !live->down() && !live->rejected() && !live->powered_down();
      const bool up = usable && (host.reached() ? host.runs[slurmd] : live->responding());
      const bool joins = host.should_run[slurmd] && (live == nullptr || usable || up_before.contains(name));
      if (up) plan.old_ending.up_nodes.push_back(name);
      if (up && drained_by_hand(*live)) plan.drained_by_others.insert(name);
      if (gone || takes_out_of_use(state)) plan.new_ending.stay_drained.insert(name);
      if (!gone && state != "DOWN" && state != "FUTURE" && (up || joins))
        plan.new_ending.up_nodes.push_back(name);
    }
  }
}

void describe_files(Ending& ending, const Cluster& cluster, const std::vector<ManagedFile>& files) {
  for (const ManagedFile& file : files) {
    if (file.name.find('/') == std::string::npos) ending.served_sums[file.name] = sha256(file.bytes);
  }
  ending.log_files = {std::string(cluster.config->value("SlurmctldLogFile")),
                      std::string(cluster.config->value("SlurmdLogFile"))};
}

// A backup that starts while its primary is stopped would wait SlurmctldTimeout before it took charge.
std::string takeover_index(const Plan& plan, const Cluster& cluster,
                           std::array<bool, 3> HostPlan::* running) {
  for (std::size_t i = 0; i < cluster.controllers.size(); ++i) {
    const auto host = std::ranges::find(plan.hosts, cluster.controllers[i].name, &HostPlan::name);
    if (host != plan.hosts.end() && ((*host).*running)[slurmctld]) return i == 0 ? "" : std::to_string(i);
  }
  return {};
}

}  // namespace

Hold plan_drain(const Hazards& hazards, const Snapshot& live) {
  Hold hold{.nodes = endangered_nodes(hazards)};
  for (const LivePartition& partition : live.partitions) {
    if (partition.state() != "UP") continue;
    // DRAIN takes no more jobs and runs those that wait. DOWN takes jobs and starts none.
    if (!hazards.everything.empty() || hazards.removed_partitions.contains(partition.name) ||
        hazards.altered_partitions.contains(partition.name)) {
      hold.partitions[partition.name] = "DRAIN";
    } else if (!hazards.hidden_partitions.empty()) {
      hold.partitions[partition.name] = "DOWN";
    }
  }
  return hold;
}

Hold plan_hold(const Plan& plan, const Snapshot& live, const std::set<std::string>& stopped) {
  Hold hold;
  for (const std::string& name : stopped) {
    const LiveNode* node = live.node(name);
    if (node == nullptr) continue;
    // A restarted controller waits for other nodes to register, but takes these as it saved them.
    const bool trusted = node->state.dynamic || node->state.cloud || node->state.stands_in;
    if (trusted || plan.method != Method::stop_start) hold.nodes.push_back(name);
  }
  for (const LivePartition& partition : live.partitions) {
    if (!plan.hazards.empty() && is_endangered(partition, plan.hazards))
      hold.partitions[partition.name] = "INACTIVE";
  }
  return hold;
}

void plan_endings(const Facts& facts, Plan& plan) {
  const bool mending =
      std::ranges::any_of(plan.hosts, [](const HostPlan& host) { return host.unsettled && host.reached(); });
  const Cluster& before = facts.versions.before ? *facts.versions.before : plan.after;
  end_partitions(facts, plan, mending && plan.method != Method::catch_up);
  end_nodes(facts, plan, mending);
  describe_files(plan.new_ending, plan.after, plan.intent.files);
  describe_files(plan.old_ending, before, plan.old_files);
  plan.new_ending.takeover = takeover_index(plan, plan.after, &HostPlan::should_run);
  plan.old_ending.takeover = takeover_index(plan, before, &HostPlan::runs);
  plan.new_ending.heals = mending;
  plan.old_ending.heals = true;
}

}  // namespace confc::rollout
