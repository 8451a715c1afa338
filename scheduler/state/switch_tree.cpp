#include "scheduler/state/switch_tree.h"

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
  for (std::uint32_t id = 0; id < count; ++id) {
    const TopologyUnit& unit = topology.units[id];
    if (unit.level < 0) continue;  // Slurm refuses a cycle, and lint says so.
    for (const std::uint32_t child : unit.children) tree.switches[child].parent = id;
    for (const NodeId node : unit.nodes) above[node].push_back(id);
  }
  for (NodeId node = 0; node < node_count; ++node) {
    if (node == 0 || tree.branches.back().switches != above[node])
      tree.branches.push_back({node, above[node]});
    ++tree.branches.back().end;
    tree.branch_of.push_back(static_cast<std::uint32_t>(tree.branches.size() - 1));
  }
  return tree;
}

}  // namespace confc::scheduling
