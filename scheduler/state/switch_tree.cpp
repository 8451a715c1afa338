#include "scheduler/state/switch_tree.h"

#include <algorithm>
#include <map>
#include <utility>

namespace confc::scheduling {

Count SwitchTree::hops(std::uint32_t from, std::uint32_t to) const {
  Count count = 0;
  for (; from != to; ++count) {
    if (switches[from].parent == from ||
        (switches[to].level < switches[from].level && switches[to].parent != to)) {
      std::swap(from, to);
    }
    if (switches[from].parent == from) return boundless;
    from = switches[from].parent;
  }
  return count;
}

SwitchTree index_switches(const Topology& topology, std::size_t node_count) {
  SwitchTree tree;
  const auto count = static_cast<std::uint32_t>(topology.units.size());
  for (std::uint32_t id = 0; id < count; ++id) tree.switches.push_back({topology.units[id].level, id});

  std::vector<std::vector<std::uint32_t>> above(node_count);
  const auto less = [](const NodeRanges& a, const NodeRanges& b) {
    return a != b && std::ranges::lexicographical_compare(a.ranges(), b.ranges());
  };
  std::map<NodeRanges, std::uint32_t, decltype(less)> known(less);
  known[{}] = 0;
  tree.covers.emplace_back();
  for (std::uint32_t id = 0; id < count; ++id) {
    const TopologyUnit& unit = topology.units[id];
    if (unit.level < 0) continue;  // Slurm refuses a cycle, and lint says so.
    for (const std::uint32_t child : unit.children) tree.switches[child].parent = id;
    const auto [cover, is_new] = known.try_emplace(unit.nodes, known.size());
    if (is_new) {
      tree.covers.emplace_back();
      for (const NodeId node : unit.nodes) above[node].push_back(cover->second);
    }
    tree.switches[id].cover = cover->second;
    if (unit.level == 0) tree.covers[cover->second].leaves.push_back(id);
  }
  for (NodeId node = 0; node < node_count; ++node) {
    if (node == 0 || tree.branches.back().covers != above[node]) tree.branches.push_back({node, above[node]});
    ++tree.branches.back().end;
    tree.branch_of.push_back(static_cast<std::uint32_t>(tree.branches.size() - 1));
  }
  return tree;
}

}  // namespace confc::scheduling
