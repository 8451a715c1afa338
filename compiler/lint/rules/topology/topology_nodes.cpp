#include <algorithm>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "compiler/hostlist/hostlist.h"
#include "compiler/lint/rule.h"
#include "compiler/lint/support/nodes.h"
#include "compiler/model/topology.h"

namespace confc::lint {
namespace {

// Returns, by NodeId, whether the topology lists the node.
std::vector<bool> check_listed_nodes(const Context& context, const Topology& topology, Report& report) {
  const std::string_view noun = unit_noun(topology.kind);
  std::vector<bool> placed(context.cluster.nodes.size());
  std::vector<std::string> undefined;
  std::vector<NodeId> repeated;
  Span undefined_span;
  Span repeated_span;
  for (const TopologyUnit& unit : topology.units) {
    if (unit.level != 0) continue;
    if (undefined.empty()) undefined_span = unit.node_span;
    if (repeated.empty()) repeated_span = unit.node_span;
    undefined.insert(undefined.end(), unit.undefined_nodes.begin(), unit.undefined_nodes.end());
    for (const NodeId node : unit.ring.empty() ? unit.nodes.ids() : unit.ring) {
      if (placed[node]) repeated.push_back(node);
      placed[node] = true;
    }
  }
  if (!undefined.empty()) {
    report.warning(undefined_span,
                   fmt::format("the topology lists {}, which no NodeName defines", name_list(undefined)),
                   "Slurm skips such names. Correct or remove them.");
  }
  if (!repeated.empty()) {
    Finding& finding = report.warning(
        repeated_span, fmt::format("{} is in more than one {}", name_list(context.cluster, repeated), noun),
        "List each node once.");
    if (topology.kind == Topology::Kind::torus) make_error(finding, readers_of(Scope::topology));
  }
  return placed;
}

void check_coverage(const Context& context, const Topology& topology, const std::vector<bool>& placed,
                    Report& report) {
  const Cluster& cluster = context.cluster;
  const NodeRanges needed = nodes_in_partitions(
      cluster, [&](const Partition& partition) { return &cluster.topology().of(partition) == &topology; });
  std::vector<NodeId> missing;
  std::vector<NodeId> idle;  // in no partition that uses this topology
  for (NodeId node = 0; node < placed.size(); ++node) {
    if (!placed[node]) (needed.contains(node) ? missing : idle).push_back(node);
  }
  const Span span = topology.units.front().span;
  const std::string_view noun = unit_noun(topology.kind);
  if (!missing.empty() && topology.kind == Topology::Kind::block) {
    report.warning(span,
                   fmt::format("{} is in no block, so its jobs are placed as on a flat network",
                               name_list(cluster, missing)),
                   "Add it to a block, unless that is meant.");
  } else if (!missing.empty()) {
    report.warning(span,
                   fmt::format("{} is in no {}, so no job can span it", name_list(cluster, missing), noun),
                   "Add it to the topology.");
  } else if (!idle.empty() && context.cluster.topology().all.size() == 1) {
    report.warning(
        span, fmt::format("{} is in no {}, which Slurm logs at each start", name_list(cluster, idle), noun),
        "Add it to the topology, or remove its NodeName line if it runs no jobs.");
  }
}

// Separate trees are fine while each partition lies within one.
void check_common_parent(const Context& context, const Topology& topology, const std::vector<bool>& placed,
                         Report& report) {
  std::vector<bool> is_child(topology.units.size());
  for (const TopologyUnit& unit : topology.units) {
    for (const std::uint32_t child : unit.children) is_child[child] = true;
  }
  std::vector<NodeRange> unplaced;
  for (NodeId node = 0; node < placed.size(); ++node) {
    if (!placed[node]) unplaced.push_back({node, node + 1});
  }
  const NodeRanges left_out(std::move(unplaced));
  for (const Partition& partition : context.cluster.partitions) {
    if (&context.cluster.topology().of(partition) != &topology) continue;
    const NodeRanges nodes = partition.nodes - left_out;
    bool is_spanned = false;
    for (std::size_t index = 0; index < is_child.size() && !is_spanned; ++index) {
      is_spanned = !is_child[index] && topology.units[index].nodes.contains(nodes);
    }
    if (is_spanned) continue;
    report.warning(topology.units.back().span,
                   fmt::format("no switch is above all nodes of partition `{}`, so no job can span them",
                               partition.name),
                   "If they can reach each other, add a switch above the others.");
    return;
  }
}

void check_topology_nodes(const Context& context, Report& report) {
  if (!nodes_are_known(context) ||
      (context.config.topology.incomplete && !context.cluster.topology().from_yaml))
    return;
  for (const Topology& topology : context.cluster.topology().all) {
    std::set<std::string_view> names;
    const bool is_sound = std::ranges::all_of(topology.units, [&](const TopologyUnit& unit) {
      return !unit.damaged && count_hosts(unit.node_list) && count_hosts(unit.child_list) &&
             names.insert(unit.name).second && unit.level >= 0 && unit.undefined_children.empty() &&
             (!unit.lists_nothing || context.release >= Release::v25_05);
    });
    if (topology.units.empty() || !is_sound) continue;
    const std::vector<bool> placed = check_listed_nodes(context, topology, report);
    check_coverage(context, topology, placed, report);
    if (topology.kind == Topology::Kind::tree) check_common_parent(context, topology, placed, report);
  }
}

}  // namespace

extern const Rule topology_nodes_rule{
    .name = "topology-nodes",
    .severity = Severity::error,
    .stage = Stage::meaning,
    .summary = "The topology leaves nodes out, repeats them or names others.",
    .explanation =
        "A node under no switch or ring is not chosen for jobs that span nodes, and no job can span "
        "switches without a common parent. Slurm skips names that are not nodes. It complains of a node on "
        "several leaf switches, and stops at one in several toruses.",
    .bad =
        "TopologyPlugin=topology/tree\n"
        "NodeName=n[1-4] RealMemory=16000\n"
        "PartitionName=batch Nodes=n[1-4] Default=YES\n"
        "--- topology.conf\n"
        "SwitchName=leaf1 Nodes=n[1-2]\n",
    .good =
        "TopologyPlugin=topology/tree\n"
        "NodeName=n[1-4] RealMemory=16000\n"
        "PartitionName=batch Nodes=n[1-4] Default=YES\n"
        "--- topology.conf\n"
        "SwitchName=leaf1 Nodes=n[1-4]\n",
    .check = check_topology_nodes,
};

}  // namespace confc::lint
