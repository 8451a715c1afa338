#include "rollout/plan/holds.h"

#include <algorithm>

#include "compiler/hostlist/hostlist.h"
#include "rollout/observe/query.h"

namespace confc::rollout {
namespace {

bool is_endangered(const std::string& partition, const std::vector<std::string>& nodes,
                   const Hazards& hazards) {
  if (!hazards.everything.empty() || hazards.removed_partitions.contains(partition)) return true;
  // A job of any partition may also name a removed one.
  return (!hazards.removed_partitions.empty() && !hazards.partition_lists_survive) ||
         std::ranges::any_of(nodes,
                             [&](const std::string& node) { return hazards.removed_nodes.contains(node); });
}

Drain plan_drain(const Plan& plan, const Snapshot& live) {
  const Hazards& hazards = plan.hazards;
  std::set<std::string> nodes = hazards.removed_nodes;
  for (const auto& [node, why] : hazards.altered_nodes) nodes.insert(node);
  Drain drain{
      .nodes = {nodes.begin(), nodes.end()}, .hazards = hazards, .limit = plan.intent.options.drain_timeout};
  for (const LivePartition& partition : live.partitions) {
    if (!partition.accepts_jobs || !partition.starts_jobs) continue;
    // DRAIN takes no more jobs and runs those that wait. DOWN takes jobs and starts none.
    if (!hazards.everything.empty() || hazards.removed_partitions.contains(partition.name) ||
        hazards.job_capacity) {
      drain.partitions[partition.name] = "DRAIN";
    } else if (!hazards.hidden_partitions.empty() || !hazards.running.empty() ||
               !hazards.conditional.empty()) {
      drain.partitions[partition.name] = "DOWN";
    }
  }
  return drain;
}

std::string nodes_to_reserve(const Plan& plan, const FleetFacts& facts) {
  const bool has_nodes =
      !facts.slurm->nodes.empty() || (facts.versions.before && !facts.versions.before->nodes.empty());
  // Slurm extends a reservation of ALL to the nodes that the new files add.
  if (plan.changes_controller()) return has_nodes ? "ALL" : "";
  std::vector<std::string> nodes;
  for (const HostPlan& host : plan.hosts) {
    if (!host.is_changed()) continue;
    std::ranges::copy_if(host.nodes, std::back_inserter(nodes),
                         [&](const std::string& node) { return facts.slurm->node(node) != nullptr; });
  }
  return nodes.empty() ? "" : fold_host_set(nodes);
}

// Enough for every step and its undoing to use up its time. A reservation that nobody ends then ends by
// itself.
Seconds longest_run(const Plan& plan) {
  return plan.barrier * 12 + plan.patience * 10 + (plan.barrier * 4 + plan.patience * 3) * plan.last_wave;
}

std::optional<Hold> plan_hold(const FleetFacts& facts, const Plan& plan) {
  Hold hold{.nodes = nodes_to_reserve(plan, facts), .duration = longest_run(plan)};
  for (const LivePartition& partition : facts.slurm->partitions) {
    if (!plan.hazards.empty() && is_endangered(partition.name, names_in(partition.nodes), plan.hazards))
      hold.partitions.insert(partition.name);
  }
  return hold.nodes.empty() && hold.partitions.empty() ? std::nullopt : std::optional(hold);
}

void plan_way_back(const FleetFacts& facts, const Plan& plan, Holds& holds) {
  // A controller that is down cannot be told before it has started.
  Hold added{.nodes = facts.slurm || plan.after.nodes.empty() ? "" : "ALL", .duration = longest_run(plan)};
  for (const Partition& partition : plan.after.partitions) {
    if (plan.undo_hazards.empty()) break;
    std::vector<std::string> nodes;
    for (const NodeId node : partition.nodes) nodes.push_back(plan.after.nodes[node].name);
    if (is_endangered(partition.name, nodes, plan.undo_hazards)) holds.before_undoing.insert(partition.name);
    // Closing the default would turn away jobs that went in before the change.
    if (plan.undo_hazards.removed_partitions.contains(partition.name) && !partition.is_default)
      added.partitions.insert(partition.name);
  }
  if (!added.nodes.empty() || !added.partitions.empty()) holds.after_start = added;
}

void plan_reopening(const FleetFacts& facts, const Plan& plan, Holds& holds) {
  std::map<std::string, std::string>& old_states = holds.on_old_files.partitions;
  const bool inherits = plan.mends && plan.method != Method::catch_up;
  if (inherits) old_states = facts.site.last_run->partition_states;
  const auto note = [&](const std::string& name) {
    old_states.emplace(name, facts.slurm->partition(name)->state());
  };
  if (holds.drain) {
    for (const auto& [name, state] : holds.drain->partitions) note(name);
  }
  if (holds.before_stop) std::ranges::for_each(holds.before_stop->partitions, note);
  for (const auto& [name, state] : old_states) {
    const Partition* next = plan.after.find_partition(name);
    const Partition* last = facts.versions.before ? facts.versions.before->find_partition(name) : nullptr;
    if (next == nullptr) continue;
    const bool edited =
        last == nullptr || last->state != next->state || (inherits && next->state != PartitionState::up);
    holds.on_new_files.partitions[name] = edited ? std::string(to_string(next->state)) : state;
  }
  if (holds.after_start) {
    for (const std::string& name : holds.after_start->partitions)
      holds.on_new_files.partitions.emplace(name, to_string(plan.after.find_partition(name)->state));
  }
}

bool files_take_out_of_use(const Cluster& cluster, const std::string& name) {
  const auto node = cluster.find_node(name);
  return node && is_unusable(cluster.nodes[*node].state);
}

void plan_undraining(const FleetFacts& facts, const Plan& plan, Holds& holds) {
  std::set<std::string> nodes;
  if (holds.drain) nodes.insert(holds.drain->nodes.begin(), holds.drain->nodes.end());
  std::set<std::string> left_behind;
  // An earlier run may have left any node drained.
  for (const HostPlan& host : plan.hosts) {
    if (host.left_behind.empty() ? holds.on_new_files.drain_under_way.has_value() : !host.reached()) continue;
    if (!host.left_behind.empty()) left_behind.insert(host.nodes.begin(), host.nodes.end());
    for (const std::string& name : host.nodes) {
      const LiveNode* live = facts.slurm ? facts.slurm->node(name) : nullptr;
      if (live != nullptr ? drained_by_us(*live) : plan.mends) nodes.insert(name);
    }
  }
  for (const std::string& name : nodes) {
    if (!left_behind.contains(name)) holds.on_old_files.nodes.push_back(name);
    if (!files_take_out_of_use(plan.after, name) && !plan.hazards.removed_nodes.contains(name))
      holds.on_new_files.nodes.push_back(name);
  }
}

std::vector<std::string> spoilt_nodes(const FleetFacts& facts, const Plan& plan) {
  std::vector<std::string> nodes;
  const std::optional<Run>& last = facts.site.last_run;
  if (!facts.slurm || !plan.mends || (last->problem.empty() && last->status != Run::Status::running))
    return nodes;
  for (const HostPlan& host : plan.hosts) {
    if (!host.reached() || !host.left_behind.empty()) continue;
    std::ranges::copy_if(host.nodes, std::back_inserter(nodes), [&](const std::string& name) {
      const LiveNode* live = facts.slurm->node(name);
      return live != nullptr && drained_by_a_script(*live) && std::ranges::count(last->up_nodes, name) != 0;
    });
  }
  return nodes;
}

void spare_drain_under_way(const FleetFacts& facts, const Plan& plan, Holds& holds) {
  if (facts.host(facts.site.head)->drainer.empty() || !facts.slurm || !facts.versions.before) return;
  holds.on_old_files.drain_under_way.emplace();
  holds.on_new_files.drain_under_way.emplace();
  for (const LivePartition& live : facts.slurm->partitions) {
    const Partition* last = facts.versions.before->find_partition(live.name);
    const Partition* next = plan.after.find_partition(live.name);
    if (last == nullptr || to_string(last->state) == live.state()) continue;
    holds.on_old_files.drain_under_way->emplace(live.name, live.state());
    if (next != nullptr && next->state == last->state)
      holds.on_new_files.drain_under_way->emplace(live.name, live.state());
  }
}

}  // namespace

Holds plan_holds(const FleetFacts& facts, const Plan& plan) {
  Holds holds;
  spare_drain_under_way(facts, plan, holds);
  if (facts.slurm) {
    if (plan.intent.options.drain && !plan.hazards.empty()) holds.drain = plan_drain(plan, *facts.slurm);
    holds.before_stop = plan_hold(facts, plan);
  }
  plan_way_back(facts, plan, holds);
  plan_reopening(facts, plan, holds);
  plan_undraining(facts, plan, holds);
  holds.on_new_files.spoilt = spoilt_nodes(facts, plan);
  const bool inherits =
      plan.mends || (facts.slurm && std::ranges::any_of(facts.slurm->reservations, is_own_reservation,
                                                        &LiveReservation::name));
  for (ReleaseHolds* release : {&holds.on_new_files, &holds.on_old_files}) {
    release->thorough = inherits || holds.drain || release->drain_under_way || !release->nodes.empty() ||
                        !release->partitions.empty();
  }
  return holds;
}

}  // namespace confc::rollout
