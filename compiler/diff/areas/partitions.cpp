#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "compiler/diff/facts.h"
#include "compiler/diff/meaning.h"
#include "compiler/hostlist/hostlist.h"
#include "compiler/schema/key.h"
#include "compiler/source/text.h"

namespace confc::diff {
namespace {

std::string over_subscribe_text(const OverSubscribe& value) {
  switch (value.mode) {
    case OverSubscribe::Mode::yes:
      return "YES:" + std::to_string(value.count);
    case OverSubscribe::Mode::force:
      return "FORCE:" + std::to_string(value.count);
    case OverSubscribe::Mode::exclusive:
      return "EXCLUSIVE";
    case OverSubscribe::Mode::no:
      break;
  }
  return "NO";
}

// Which dynamic nodes would join the partition: all with Nodes=ALL, else those with the Feature of one of its
// NodeSets.
std::string dynamic_members(const Cluster& cluster, const Partition& partition) {
  if (cluster.config->slurm.settings.find("MaxNodeCount") == nullptr) return {};
  const std::string_view list = partition.settings.text("Nodes");
  if (iequals(list, "ALL")) return "ALL";
  std::set<std::string> features;
  const std::vector<std::string_view> names = split(list);
  for (const NodeSet& set : cluster.node_sets) {
    const std::string_view feature = set.record->settings.text("Feature");
    if (!feature.empty() && std::ranges::count(names, set.name) != 0) features.emplace(feature);
  }
  return join(std::vector(features.begin(), features.end()));
}

Facts partition_facts(const Cluster& cluster, const Partition& partition) {
  Facts facts = facts_of(partition.settings.all, Scope::partition, cluster.release());
  const auto unset = [&](std::string_view key) { return partition.settings.find(key) == nullptr; };
  for (const auto& [key, value] : {std::pair{"PriorityJobFactor", partition.priority_job_factor},
                                   {"PriorityTier", partition.priority_tier}}) {
    if (!unset("Priority")) facts[key] = {facts["Priority"].shown, std::to_string(value)};
  }
  if (unset("DisableRootJobs")) {
    const bool disabled = parse_boolean(cluster.config->value("DisableRootJobs")).value_or(false);
    facts["DisableRootJobs"] = plain_fact(disabled ? "YES" : "NO", true);
  }
  if (unset("OverTimeLimit")) {
    const std::string_view minutes = cluster.config->value("OverTimeLimit");
    facts["OverTimeLimit"] = {
        std::string(minutes),
        meaning_of(*find_key(Scope::partition, "OverTimeLimit"), minutes, cluster.release()), true};
  }
  facts.erase("Priority");
  facts.erase("Nodes");
  facts["Default"] =
      plain_fact(partition.is_default ? "YES" : "NO", !partition.is_default && unset("Default"));
  const std::string sharing = over_subscribe_text(partition.over_subscribe);
  facts["OverSubscribe"] = {
      unset("OverSubscribe") ? sharing : std::string(partition.settings.text("OverSubscribe")), sharing,
      unset("OverSubscribe")};
  facts["Dynamic nodes"] = plain_fact(dynamic_members(cluster, partition));
  return facts;
}

std::vector<std::string> member_names(const Cluster& cluster, const Partition& partition) {
  std::vector<std::string> names = partition.undefined_nodes;
  for (const NodeId node : partition.nodes) names.push_back(cluster.nodes[node].name);
  return names;
}

// Finds the partitions and members that one side has and the other lacks. It is run once in each direction.
class OneWay {
 public:
  OneWay(const Cluster& own, const Cluster& other, Change::Kind kind)
      : own_(own), other_(other), kind_(kind) {
    for (const Node& node : own.nodes) other_ids_.push_back(other.find_node(node.name));
    for (const Partition& partition : other.partitions) counterparts_.emplace(partition.name, &partition);
  }

  const Partition* counterpart(const Partition& partition) const {
    const auto found = counterparts_.find(partition.name);
    return found == counterparts_.end() ? nullptr : found->second;
  }

  void report_whole(const Partition& partition, Differences& out) const {
    Facts facts = partition_facts(own_, partition);
    facts["Nodes"] = plain_fact(fold_host_set(member_names(own_, partition)));
    out.push_back({change_of(partition, "PartitionName", summary_of(facts))});
  }

  void report_members(const Partition& partition, const Partition& other, Differences& out) const {
    const std::set<std::string_view> undefined(other.undefined_nodes.begin(), other.undefined_nodes.end());
    std::vector<std::string> names;
    const auto check = [&](const std::string& name, std::optional<NodeId> id) {
      if (!(id ? std::ranges::binary_search(other.nodes, *id) : undefined.contains(name)))
        names.push_back(name);
    };
    for (const NodeId node : partition.nodes) check(own_.nodes[node].name, other_ids_[node]);
    for (const std::string& name : partition.undefined_nodes) check(name, other_.find_node(name));
    if (names.empty()) return;
    Change change = change_of(partition, "Nodes", fold_host_set(names));
    change.nodes = std::move(names);
    out.push_back({std::move(change)});
  }

 private:
  Change change_of(const Partition& partition, std::string subject, std::string value) const {
    Change change{.kind = kind_,
                  .area = Change::Area::partition,
                  .subject = std::move(subject),
                  .partition = partition.name};
    (kind_ == Change::Kind::added ? change.new_value : change.old_value) = std::move(value);
    return change;
  }

  const Cluster& own_;
  const Cluster& other_;
  Change::Kind kind_;
  std::vector<std::optional<NodeId>> other_ids_;
  std::unordered_map<std::string_view, const Partition*> counterparts_;
};

}  // namespace

void compare_partitions(const Cluster& before, const Cluster& after, Differences& out) {
  const OneWay going(before, after, Change::Kind::removed);
  const OneWay coming(after, before, Change::Kind::added);
  for (const Partition& partition : before.partitions) {
    if (going.counterpart(partition) == nullptr) going.report_whole(partition, out);
  }
  for (const Partition& partition : after.partitions) {
    const Partition* was = coming.counterpart(partition);
    if (was == nullptr) {
      coming.report_whole(partition, out);
      continue;
    }
    going.report_members(*was, partition, out);
    coming.report_members(partition, *was, out);
    Facts old_facts = partition_facts(before, *was);
    const Facts new_facts = partition_facts(after, partition);
    // A change at the top level is reported once, not for each partition that inherits it.
    for (const char* key : {"DisableRootJobs", "OverTimeLimit"}) {
      if (new_facts.at(key).is_default && old_facts[key].is_default) old_facts[key] = new_facts.at(key);
    }
    compare_facts(old_facts, new_facts, {.area = Change::Area::partition, .partition = partition.name}, out);
  }
}

}  // namespace confc::diff
