#include "rollout/plan/hazards.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include <fmt/format.h>

#include "compiler/diff/costs.h"
#include "compiler/hostlist/hostlist.h"
#include "compiler/schema/value.h"
#include "compiler/source/text.h"

namespace confc::rollout {
namespace {

// From 24.05 slurmctld drops the saved jobs that MaxJobCount has no room for. Up to 24.11 it keeps one fewer.
std::uint64_t job_capacity_of(const Cluster& cluster) {
  const std::uint64_t count = cluster.config->number("MaxJobCount");
  return cluster.release() <= Release::v24_11 && count != 0 ? count - 1 : count;
}

// A change that ends the jobs on its nodes or in its partition, or else those of the whole cluster.
void add_by_place(Hazards& hazards, const diff::Change& change) {
  const bool removed = change.kind == diff::Change::Kind::removed;
  const std::string words = diff::describe(change);
  if (removed && change.subject == "PartitionName") {
    hazards.removed_partitions.insert(change.partition);
  } else if (removed && change.area == diff::Change::Area::node && change.subject == "NodeName") {
    hazards.removed_nodes.insert(change.nodes.begin(), change.nodes.end());
  } else if (!change.nodes.empty()) {
    constexpr std::array<std::string_view, 5> layout{"Boards", "Sockets", "CoresPerSocket", "ThreadsPerCore",
                                                     "CPUs"};
    const bool gres = change.victims == diff::Victims::gres_holders;
    for (const std::string& node : change.nodes) {
      if (gres || std::ranges::count(layout, change.subject) != 0) {
        hazards.reshape_node(node, words, gres);
      } else {
        hazards.alter_node(node, words);
      }
    }
  } else {
    std::string& first = change.victims == diff::Victims::any ? hazards.everything : hazards.running;
    if (first.empty()) first = words;
  }
}

void add_change(Hazards& hazards, const diff::Change& change, const Cluster& after) {
  using enum diff::Victims;
  switch (change.victims) {
    case any:
    case running:
    case gres_holders:
      return add_by_place(hazards, change);
    case in_namespaces:  // add_file_hazards knows which hosts get the file
    case past_budget:    // the guard `budgets` asks the database
      return;
    case past_reservation:
      hazards.reservation_overrun = after.config->number("ResvOverRun");
      break;
    case beyond_job_count:
      hazards.job_capacity = job_capacity_of(after);
      break;
    case past_time_limit:
    case preemptable:
    case on_dynamic_nodes:
      break;
  }
  hazards.conditional.insert(diff::describe(change));
}

// scontrol prints "10 min", "UNLIMITED", or for a partition that follows the cluster "NONE".
std::optional<std::uint64_t> shown_minutes(std::string_view text) {
  return parse_number(text.substr(0, text.find(' ')));
}

// Up to 23.02 a restart forgets the partitions whatever ReconfigFlags says.
bool keeps_live_partitions(const Cluster& cluster) {
  return cluster.flags.keep_partition_info && cluster.release() >= Release::v23_11;
}

// The files also undo an OverTimeLimit that was raised with scontrol.
void add_live_over_time(Hazards& hazards, const Snapshot& live, const Cluster& after) {
  const auto general = shown_minutes(live.settings.value("OverTimeLimit"));
  for (const LivePartition& partition : live.partitions) {
    const auto own = shown_minutes(partition.settings.field("OverTimeLimit"));
    const Partition* next = after.find_partition(partition.name);
    if (next == nullptr || (!own && !general) || (own && keeps_live_partitions(after))) continue;
    const std::uint64_t minutes = diff::over_time_limit(after, *next);
    if (minutes < (own ? *own : *general) && hazards.over_time_limits.emplace(partition.name, minutes).second)
      hazards.conditional.insert(
          fmt::format("OverTimeLimit falls to {} in partition {}", minutes, partition.name));
  }
}

void add_live_nodes(Hazards& hazards, const Snapshot& live, const Cluster& after) {
  std::vector<std::string> dynamic;
  for (const auto& [name, node] : live.nodes) {
    if (after.find_node(name)) continue;
    if (node.state.dynamic) {
      dynamic.push_back(name);
    } else {
      hazards.removed_nodes.insert(name);
    }
  }
  // slurmctld drops the saved dynamic nodes for which it has no room, in an order that it does not show.
  if (after.nodes.size() + dynamic.size() > after.config->number("MaxNodeCount"))
    hazards.removed_nodes.insert(dynamic.begin(), dynamic.end());
}

void add_guessed_nodes(Hazards& hazards, const Snapshot& live, const Cluster& after) {
  for (const Node& node : after.nodes) {
    const LiveNode* old = live.node(node.name);
    if (old == nullptr) continue;
    const NodeGroup& group = after.groups[node.group];
    // Slurm appends the sockets of each device: gpu:2(S:0-1).
    const std::string gres = old->gres.substr(0, old->gres.find('('));
    if (old->cpus != group.cpus || old->threads_per_core != group.threads_per_core) {
      hazards.reshape_node(node.name, "its node's CPUs change", false);
      if (old->cpus > group.cpus) hazards.shrunk_nodes.insert(node.name);
    } else if (node.state == NodeState::down && !old->down()) {
      hazards.alter_node(node.name, "its node is configured DOWN");
    } else if (!group.settings.text("Gres").starts_with(gres)) {
      hazards.reshape_node(node.name, "its node's GRES change", true);
    }
  }
}

}  // namespace

void Hazards::alter_node(const std::string& node, const std::string& words) {
  gres_only_nodes.erase(node);
  if (reshaped_nodes.erase(node) != 0 || !altered_nodes.contains(node)) altered_nodes[node] = words;
}

void Hazards::reshape_node(const std::string& node, const std::string& words, bool gres_only) {
  if (altered_nodes.emplace(node, words).second) {
    reshaped_nodes.insert(node);
    if (gres_only) gres_only_nodes.insert(node);
  } else if (!gres_only && gres_only_nodes.erase(node) != 0) {
    altered_nodes[node] = words;
  }
}

bool Hazards::empty() const {
  return everything.empty() && running.empty() && removed_partitions.empty() && removed_nodes.empty() &&
         altered_nodes.empty() && conditional.empty() && doomed_jobs.empty();
}

bool Hazards::threatens_reservations() const {
  return !removed_partitions.empty() || !removed_nodes.empty() || !lowered_licenses.empty() ||
         !shrunk_nodes.empty();
}

std::vector<std::string> Hazards::describe() const {
  std::set<std::string> lines = conditional;
  lines.insert({everything, running});
  lines.erase("");
  if (!doomed_jobs.empty()) lines.insert("the rehearsal lost " + counted(doomed_jobs.size(), "job"));
  for (const std::string& partition : removed_partitions)
    lines.insert(fmt::format("partition {} is removed", partition));
  if (!removed_nodes.empty())
    lines.insert(fold_host_set({removed_nodes.begin(), removed_nodes.end()}) + " removed");
  for (const auto& [name, words] : altered_nodes) lines.insert(words);
  return {lines.begin(), lines.end()};
}

Hazards hazards_of(std::span<const diff::Change> changes, const Cluster& before, const Cluster& after) {
  Hazards hazards{.partition_lists_survive = after.release() >= Release::v25_11,
                  .preemption_rights = diff::new_preemption_rights(before, after),
                  .lowered_licenses = diff::lowered_licenses(before.config->value("Licenses"),
                                                             after.config->value("Licenses"))};
  for (const diff::Change& change : changes) {
    if (change.may_lose_jobs) add_change(hazards, change, after);
  }
  for (const Partition& partition : after.partitions) {
    const Partition* old = before.find_partition(partition.name);
    const std::uint64_t minutes = diff::over_time_limit(after, partition);
    if (old != nullptr && minutes < diff::over_time_limit(before, *old))
      hazards.over_time_limits.emplace(partition.name, minutes);
  }
  for (const Node& node : after.nodes) {
    const auto old = before.find_node(node.name);
    if (!old) continue;
    const bool absent = node.state == NodeState::down || node.state == NodeState::future;
    if (absent && before.nodes[*old].state != node.state)
      hazards.alter_node(node.name, fmt::format("its node is configured {}", to_string(node.state)));
    const NodeGroup& was = before.group_of(*old);
    const NodeGroup& is = after.groups[node.group];
    if (is.sockets * is.cores_per_socket < was.sockets * was.cores_per_socket ||
        is.threads_per_core < was.threads_per_core)
      hazards.shrunk_nodes.insert(node.name);
  }
  return hazards;
}

void add_live_hazards(Hazards& hazards, const Snapshot& live, const Cluster& after) {
  hazards.partition_lists_survive = after.release() >= Release::v25_11;
  for (const LivePartition& partition : live.partitions) {
    if (after.find_partition(partition.name) == nullptr && !keeps_live_partitions(after))
      hazards.removed_partitions.insert(partition.name);
  }
  add_live_nodes(hazards, live, after);
  add_live_over_time(hazards, live, after);
}

void add_guessed_hazards(Hazards& hazards, const Snapshot& live, const Cluster& after) {
  const std::string_view old_select = live.settings.value("SelectType");
  const std::string_view new_select = after.config->value("SelectType");
  if (old_select != new_select && !(old_select == "select/cons_res" && new_select == "select/cons_tres")) {
    hazards.everything = fmt::format("SelectType {} → {}", old_select, new_select);
  }
  for (const char* key : {"MaxJobCount", "ResvOverRun", "SlurmdPort"}) {
    const auto old = shown_minutes(live.settings.value(key));
    if (!old || *old == after.config->number(key)) continue;
    diff::Change change{.subject = key,
                        .old_value = std::to_string(*old),
                        .new_value = std::to_string(after.config->number(key))};
    diff::assign_cost(change, {.release = after.release()});
    if (change.may_lose_jobs) add_change(hazards, change, after);
  }
  hazards.lowered_licenses.merge(
      diff::lowered_licenses(live.settings.value("Licenses"), after.config->value("Licenses")));
  add_guessed_nodes(hazards, live, after);
}

void add_hidden_partitions(Hazards& hazards, const Snapshot& live, const std::set<std::string>& unshared) {
  if (hazards.partition_lists_survive) return;
  for (const std::string& name : hazards.removed_partitions) {
    const LivePartition* partition = live.partition(name);
    const bool closed = partition == nullptr || !partition->accepts_jobs;
    if (!closed || !unshared.contains(name)) hazards.hidden_partitions.insert(name);
  }
}

void add_file_hazards(Hazards& hazards, const std::string& file, std::span<const std::string> nodes,
                      const Cluster& before) {
  const auto names_plugin = [&](std::string_view key) {
    const std::string_view plugin = before.config->value(key);
    return !plugin.empty() && !plugin.ends_with("none");
  };
  if (!names_plugin("JobContainerType") && !names_plugin("NamespaceType")) return;
  diff::Change change{.area = diff::Change::Area::file, .subject = file};
  diff::assign_cost(change, {.release = before.release()});
  if (change.victims != diff::Victims::in_namespaces) return;
  for (const std::string& node : nodes) hazards.alter_node(node, file + " changes on its node");
}

}  // namespace confc::rollout
