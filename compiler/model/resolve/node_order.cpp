#include <algorithm>
#include <optional>
#include <utility>

#include "compiler/model/host_names.h"
#include "compiler/model/topology.h"

namespace confc {
namespace {

// By node: its leaf or base block counted from 1, or 0 for none. Empty where slurmctld sorts by name.
std::optional<std::vector<std::uint32_t>> node_ranks(const Cluster& cluster) {
  const auto has = [&](std::string_view word, Release from) {
    return cluster.release() >= from && cluster.config->option("TopologyParam", word);
  };
  std::vector<std::uint32_t> ranks(cluster.nodes.size());
  if (cluster.plugins.topology == TopologyPlugin::block && cluster.release() < Release::v25_05) return ranks;
  const bool by_switch = has("SwitchAsNodeRank", Release::v23_02);
  const bool by_block = has("BlockAsNodeRank", Release::v25_11);
  if (!by_switch && !by_block) return std::nullopt;
  const Topology& topology = cluster.topology().all.front();
  const bool is_ranked = (by_switch && topology.kind == Topology::Kind::tree) ||
                         (by_block && topology.kind == Topology::Kind::block);
  if (!is_ranked || topology.units.empty()) return std::nullopt;
  for (std::uint32_t at = 0; at < topology.units.size(); ++at) {
    if (topology.units[at].level != 0) continue;
    for (const NodeId node : topology.units[at].nodes) ranks[node] = at + 1;
  }
  return ranks;
}

std::vector<NodeId> as_written(const Cluster& cluster) {
  std::vector<NodeId> order;
  std::vector<bool> is_listed(cluster.nodes.size());
  for (const NodeGroup& group : cluster.groups) {
    if (order.size() == cluster.nodes.size()) break;  // Groups that a snapshot split off repeat their line.
    for (const std::string& name : host_names(group.record->head.value, cluster.release())) {
      const NodeId node = cluster.node_ids.at(name);
      if (!is_listed[node]) order.push_back(node);
      is_listed[node] = true;
    }
  }
  return order;
}

}  // namespace

Cluster in_controller_order(Cluster cluster) {
  const auto ranks = node_ranks(cluster);
  if (!ranks) return cluster;
  std::vector<NodeId> order = as_written(cluster);
  std::ranges::stable_sort(order, {}, [&](NodeId node) { return (*ranks)[node]; });
  if (!std::ranges::is_sorted(order)) cluster.renumber(order);
  return cluster;
}

}  // namespace confc
