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
  std::vector<const Setting*> settings = partition.settings.all;
  std::erase(settings, partition.settings.find("Nodes"));
  Facts facts = facts_of(settings, Scope::partition, cluster.release());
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

std::vector<std::string> member_names(const Cluster& cluster, const NodeRanges& nodes,
                                      const std::vector<std::string>& undefined) {
  std::vector<std::string> names;
  names.reserve(nodes.size() + undefined.size());
  for (const NodeId node : nodes) names.push_back(cluster.nodes[node].name);
  names.insert(names.end(), undefined.begin(), undefined.end());
  return names;
}

std::string member_list(const Cluster& cluster, const NodeRanges& nodes,
                        const std::vector<std::string>& undefined) {
  return undefined.empty() ? cluster.fold(nodes) : fold_host_set(member_names(cluster, nodes, undefined));
}

// Gives nodes of one cluster the numbers that they have in another, a range at a time.
class Renumbering {
 public:
  Renumbering(const Cluster& from, const Cluster& to) {
    for (NodeId node = 0; node < from.nodes.size(); ++node) {
      const std::optional<NodeId> twin = to.find_node(from.nodes[node].name);
      if (!twin) continue;
      if (shifts_.empty() || shifts_.back().end != node || shifts_.back().moved(node) != *twin)
        shifts_.push_back({node, node, *twin});
      ++shifts_.back().end;
    }
  }

  // Adds those that the other cluster has.
  void add(const NodeRanges& nodes, std::vector<NodeRange>& moved) const {
    for (const auto& [first, end] : nodes.ranges()) {
      for (auto shift = std::ranges::upper_bound(shifts_, first, {}, &Shift::end);
           shift != shifts_.end() && shift->first < end; ++shift)
        moved.push_back(
            {shift->moved(std::max(first, shift->first)), shift->moved(std::min(end, shift->end))});
    }
  }

 private:
  // The nodes [first, end) are those from `to` on.
  struct Shift {
    NodeId first = 0;
    NodeId end = 0;
    NodeId to = 0;

    NodeId moved(NodeId node) const { return to + (node - first); }
  };

  std::vector<Shift> shifts_;
};

// Finds the partitions and members that one side has and the other lacks. It is run once in each direction.
class OneWay {
 public:
  OneWay(const Cluster& own, const Cluster& other, Change::Kind kind)
      : own_(own), other_(other), kind_(kind), to_own_(other, own) {
    for (const Partition& partition : other.partitions) counterparts_.emplace(partition.name, &partition);
  }

  const Partition* counterpart(const Partition& partition) const {
    const auto found = counterparts_.find(partition.name);
    return found == counterparts_.end() ? nullptr : found->second;
  }

  void report_whole(const Partition& partition, Differences& out) const {
    Facts facts = partition_facts(own_, partition);
    facts["Nodes"] = plain_fact(member_list(own_, partition.nodes, partition.undefined_nodes));
    out.push_back({change_of(partition, "PartitionName", summary_of(facts))});
  }

  void report_members(const Partition& partition, const Partition& other, Differences& out) const {
    std::vector<NodeRange> kept;
    to_own_.add(other.nodes, kept);
    for (const std::string& name : other.undefined_nodes) {
      if (const auto node = own_.find_node(name); node && !other_.find_node(name))
        kept.push_back({*node, *node + 1});
    }
    const NodeRanges nodes = partition.nodes - NodeRanges(std::move(kept));
    const std::set<std::string_view> theirs(other.undefined_nodes.begin(), other.undefined_nodes.end());
    std::vector<std::string> undefined;
    for (const std::string& name : partition.undefined_nodes) {
      const auto node = other_.find_node(name);
      if (!(node ? other.nodes.contains(*node) : theirs.contains(name))) undefined.push_back(name);
    }
    if (nodes.empty() && undefined.empty()) return;
    Change change = change_of(partition, "Nodes", member_list(own_, nodes, undefined));
    change.nodes = member_names(own_, nodes, undefined);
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
  Renumbering to_own_;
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
