#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "compiler/diff/areas/node_facts.h"
#include "compiler/diff/facts.h"
#include "compiler/hostlist/hostlist.h"

namespace confc::diff {
namespace {

// How many of per_node_keys, from the first, have values that fold into a range, as NodeAddr=10.0.0.[1-9]
// does.
constexpr std::size_t foldable_keys = 4;
constexpr std::size_t state_key = 4;
constexpr std::size_t reason_key = 5;

struct NodeSide {
  explicit NodeSide(const Cluster& source) : cluster(source), values(node_values(source)) {}

  // They are made when needed, since they take many times the memory of their line.
  Facts facts(std::uint32_t group) const { return group_facts(cluster.groups[group], cluster.release()); }

  const Cluster& cluster;
  std::vector<NodeValues> values;
};

bool are_written_alike(const NodeGroup& one, const NodeGroup& other) {
  return std::ranges::equal(one.settings.all, other.settings.all, [](const Setting* a, const Setting* b) {
    return a->key == b->key && a->value == b->value;
  });
}

std::string fold_values(const std::vector<std::string>& values) {
  const bool all_equal = std::ranges::count(values, values.front()) == std::ssize(values);
  return all_equal ? values.front() : fold_hosts(values);
}

// The nodes that `other` lacks, with one difference for all that are alike.
void report_whole_nodes(const NodeSide& side, const Cluster& other, Change::Kind kind, Differences& out) {
  std::map<std::uint32_t, std::string> summaries;  // by group
  using Likeness = std::tuple<std::string_view, std::string_view, std::string_view, unsigned>;
  std::map<Likeness, std::size_t> places;
  std::vector<std::vector<NodeId>> batches;
  for (NodeId id = 0; id < side.cluster.nodes.size(); ++id) {
    const Node& node = side.cluster.nodes[id];
    if (other.find_node(node.name)) continue;
    const NodeValues& values = side.values[id];
    unsigned keys_set = 0;
    for (std::size_t key = 0; key < foldable_keys; ++key)
      keys_set = keys_set * 2 + (values[key].empty() ? 0 : 1);
    const auto [summary, is_first] = summaries.try_emplace(node.group);
    if (is_first) summary->second = summary_of(side.facts(node.group));
    const Likeness likeness{summary->second, values[state_key], values[reason_key], keys_set};
    const auto [place, is_new] = places.try_emplace(likeness, batches.size());
    if (is_new) batches.emplace_back();
    batches[place->second].push_back(id);
  }
  for (const std::vector<NodeId>& batch : batches) {
    Change change{.kind = kind, .area = Change::Area::node, .subject = "NodeName"};
    Facts facts = side.facts(side.cluster.nodes[batch.front()].group);
    for (std::size_t key = 0; key < per_node_keys.size(); ++key) {
      std::vector<std::string> values;
      for (const NodeId id : batch) values.push_back(side.values[id][key]);
      facts[std::string(per_node_keys[key])] = plain_fact(fold_values(values));
    }
    for (const NodeId id : batch) change.nodes.push_back(side.cluster.nodes[id].name);
    (kind == Change::Kind::added ? change.new_value : change.old_value) = summary_of(facts);
    out.push_back({std::move(change)});
  }
}

using NodePairs = std::vector<std::pair<NodeId, NodeId>>;

// Each pair of an old and a new NodeName line is compared once, however many nodes they share.
void compare_groups(const NodeSide& before, const NodeSide& after, const NodePairs& kept, Differences& out) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<std::string>> shared;
  for (const auto& [was, is] : kept) {
    const Node& node = after.cluster.nodes[is];
    shared[{node.group, before.cluster.nodes[was].group}].push_back(node.name);
  }
  const bool same_release = before.cluster.release() == after.cluster.release();
  for (auto& [groups, names] : shared) {
    const auto [is, was] = groups;
    if (same_release && are_written_alike(before.cluster.groups[was], after.cluster.groups[is])) continue;
    compare_facts(before.facts(was), after.facts(is), {.area = Change::Area::node, .nodes = std::move(names)},
                  out);
  }
}

void compare_node_key(const NodeSide& before, const NodeSide& after, const NodePairs& kept, std::size_t key,
                      Differences& out) {
  struct Batch {
    std::vector<std::string> nodes, old_values, new_values;
  };
  std::map<std::pair<std::string, std::string>, Batch> batches;
  const auto likeness = [&](const std::string& value) {
    return key >= foldable_keys || value.empty() ? value : "*";
  };
  for (const auto& [was, is] : kept) {
    const std::string& old_value = before.values[was][key];
    const std::string& new_value = after.values[is][key];
    if (old_value == new_value) continue;
    Batch& batch = batches[{likeness(old_value), likeness(new_value)}];
    batch.nodes.push_back(after.cluster.nodes[is].name);
    batch.old_values.push_back(old_value);
    batch.new_values.push_back(new_value);
  }
  const auto facts = [&](const std::vector<std::string>& values) {
    const std::string text = fold_values(values);
    const bool unknown_state = key == state_key && text.empty();
    return Facts{
        {std::string(per_node_keys[key]), plain_fact(unknown_state ? "UNKNOWN" : text, unknown_state)}};
  };
  for (auto& entry : batches) {
    Batch& batch = entry.second;
    compare_facts(facts(batch.old_values), facts(batch.new_values),
                  {.area = Change::Area::node, .nodes = std::move(batch.nodes)}, out);
  }
}

}  // namespace

void compare_nodes(const Cluster& before, const Cluster& after, Differences& out) {
  const NodeSide old_side(before);
  const NodeSide new_side(after);
  NodePairs kept;
  for (NodeId id = 0; id < after.nodes.size(); ++id) {
    if (const auto was = before.find_node(after.nodes[id].name)) kept.emplace_back(*was, id);
  }
  Differences found;
  report_whole_nodes(old_side, after, Change::Kind::removed, found);
  report_whole_nodes(new_side, before, Change::Kind::added, found);
  compare_groups(old_side, new_side, kept, found);
  for (std::size_t key = 0; key < per_node_keys.size(); ++key)
    compare_node_key(old_side, new_side, kept, key, found);
  for (Difference& difference : merge_by_nodes(std::move(found))) out.push_back(std::move(difference));
}

}  // namespace confc::diff
