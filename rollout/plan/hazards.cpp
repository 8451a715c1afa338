#include "rollout/plan/hazards.h"

#include <algorithm>
#include <optional>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/hostlist/hostlist.h"

namespace confc::rollout {
namespace {

void add_change(Hazards& hazards, const diff::Change& change) {
  const bool removed = change.kind == diff::Change::Kind::removed;
  if (removed && change.subject == "PartitionName") {
    hazards.removed_partitions.insert(change.partition);
  } else if (removed && change.area == diff::Change::Area::node && change.subject == "NodeName") {
    hazards.removed_nodes.insert(change.nodes.begin(), change.nodes.end());
  } else if (!change.nodes.empty()) {
    const std::string words = diff::describe(change);
    for (const std::string& node : change.nodes) hazards.altered_nodes.emplace(node, words);
  } else if (!change.partition.empty()) {
    hazards.altered_partitions.emplace(change.partition, diff::describe(change));
  } else if (hazards.everything.empty()) {
    hazards.everything = diff::describe(change);
  }
}

std::string removed_among(const Hazards& hazards, const std::string& list) {
  if (hazards.removed_nodes.empty()) return {};
  std::vector<std::string> names = names_in(list);
  std::erase_if(names, [&](const std::string& name) { return !hazards.removed_nodes.contains(name); });
  return names.empty() ? "" : fold_host_set(names);
}

std::optional<JobRisk> risk_to(const Hazards& hazards, const LiveJob& job) {
  const auto risk = [&](std::string why) { return JobRisk{job, std::move(why), !job.stuck()}; };
  if (const auto gone = removed_among(hazards, job.required_nodes); !gone.empty() && job.pending()) {
    return JobRisk{job, fmt::format("it requires {}, which is removed", gone), false};
  }
  for (const std::string& partition : job.partitions) {
    if (hazards.removed_partitions.contains(partition))
      return risk(fmt::format("its partition {} is removed", partition));
    if (hazards.altered_partitions.contains(partition)) return risk(hazards.altered_partitions.at(partition));
  }
  if (job.running()) {
    if (const auto gone = removed_among(hazards, job.nodes); !gone.empty()) {
      return risk(fmt::format("it runs on {}, which is removed", gone));
    }
    for (const std::string& node : names_in(hazards.altered_nodes.empty() ? "" : job.nodes)) {
      if (hazards.altered_nodes.contains(node)) return risk(hazards.altered_nodes.at(node));
    }
  }
  if (const auto gone = removed_among(hazards, job.excluded_nodes);
      !gone.empty() && hazards.exclusions_count) {
    return risk(fmt::format("it excludes {}, which is removed", gone));
  }
  if (!hazards.everything.empty()) return risk(hazards.everything);
  if (job.running() && !hazards.hidden_partitions.empty()) {
    return risk(fmt::format("it may also have been submitted to {}, which Slurm does not show",
                            fmt::join(hazards.hidden_partitions, " or ")));
  }
  return std::nullopt;
}

}  // namespace

bool Hazards::empty() const {
  return everything.empty() && removed_partitions.empty() && removed_nodes.empty() && altered_nodes.empty() &&
         altered_partitions.empty();
}

std::vector<std::string> Hazards::describe() const {
  std::set<std::string> lines;
  if (!everything.empty()) lines.insert(everything);
  for (const std::string& partition : removed_partitions)
    lines.insert(fmt::format("partition {} is removed", partition));
  if (!removed_nodes.empty())
    lines.insert(fold_host_set({removed_nodes.begin(), removed_nodes.end()}) + " removed");
  for (const auto* altered : {&altered_nodes, &altered_partitions}) {
    for (const auto& [name, words] : *altered) lines.insert(words);
  }
  return {lines.begin(), lines.end()};
}

Hazards hazards_of(std::span<const diff::Change> changes, const Cluster& before, const Cluster& after) {
  Hazards hazards{.exclusions_count = after.release() <= Release::v24_05};
  for (const diff::Change& change : changes) {
    if (change.may_lose_jobs) add_change(hazards, change);
  }
  for (const Node& node : after.nodes) {
    const auto old = before.find_node(node.name);
    if (old && (node.state == NodeState::down || node.state == NodeState::future) &&
        before.nodes[*old].state != node.state) {
      hazards.altered_nodes.emplace(node.name,
                                    "its node is configured " + std::string(to_string(node.state)));
    }
  }
  return hazards;
}

void add_live_hazards(Hazards& hazards, const Snapshot& live, const Cluster& after) {
  for (const LivePartition& partition : live.partitions) {
    if (after.find_partition(partition.name) == nullptr) hazards.removed_partitions.insert(partition.name);
  }
  for (const auto& [name, node] : live.nodes) {
    if (!node.state.dynamic && !after.find_node(name)) hazards.removed_nodes.insert(name);
  }
}

void add_guessed_hazards(Hazards& hazards, const Snapshot& live, const Cluster& after) {
  const std::string_view old_select = live.settings.value("SelectType");
  const std::string_view new_select = after.config->value("SelectType");
  if (old_select != new_select && !(old_select == "select/cons_res" && new_select == "select/cons_tres")) {
    hazards.everything = fmt::format("SelectType {} → {}", old_select, new_select);
  }
  for (const Node& node : after.nodes) {
    const LiveNode* old = live.node(node.name);
    if (old == nullptr) continue;
    const NodeGroup& group = after.groups[node.group];
    // Slurm appends the sockets of each device: gpu:2(S:0-1).
    const std::string_view gres = std::string_view(old->gres).substr(0, old->gres.find('('));
    if (old->cpus != group.cpus || old->threads_per_core != group.threads_per_core ||
        !group.settings.text("Gres").starts_with(gres)) {
      hazards.altered_nodes.emplace(node.name, "its node's CPUs or GRES change");
    } else if (node.state == NodeState::down && !old->down()) {
      hazards.altered_nodes.emplace(node.name, "its node is configured DOWN");
    }
  }
}

std::vector<JobRisk> jobs_at_risk(const Hazards& hazards, std::span<const LiveJob> jobs) {
  std::vector<JobRisk> risks;
  if (hazards.empty()) return risks;
  for (const LiveJob& job : jobs) {
    if (!job.running() && !job.pending()) continue;
    if (auto risk = risk_to(hazards, job)) risks.push_back(std::move(*risk));
  }
  std::ranges::sort(risks, [](const JobRisk& a, const JobRisk& b) { return host_less(a.job.id, b.job.id); });
  return risks;
}

}  // namespace confc::rollout
