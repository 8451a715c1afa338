#include "scheduler/state/switch_tree.h"

#include <algorithm>
#include <map>
#include <utility>

namespace confc::scheduling {
namespace {

// The leaf that has just this branch's nodes, if it is the only such switch, the branch's only leaf, and no
// root.
std::optional<std::uint32_t> whole_leaf(const SwitchTree& tree, const Topology& topology, NodeId first,
                                        const std::vector<std::uint32_t>& switch_counts) {
  const SwitchTree::Branch& branch = tree.branch(first);
  std::optional<std::uint32_t> leaf;
  for (const std::uint32_t cover : branch.covers) {
    if (tree.covers[cover].leaves.empty()) continue;
    if (leaf || switch_counts[cover] > 1) return std::nullopt;
    leaf = tree.covers[cover].leaves.front();
  }
  const bool is_whole = leaf && topology.units[*leaf].nodes.size() == branch.end - first;
  return is_whole && tree.switches[*leaf].parent != *leaf ? leaf : std::nullopt;
}

std::vector<std::uint32_t> covers_above_leaf(SwitchTree::Branch branch) {
  std::erase(branch.covers, *branch.leaf_cover);
  return std::move(branch.covers);
}

void find_rows(SwitchTree& tree, const Topology& topology) {
  std::vector<std::uint32_t> switch_counts(tree.covers.size());
  for (const SwitchTree::Switch& each : tree.switches) ++switch_counts[each.cover];
  std::optional<std::uint32_t> next_leaf;
  for (std::size_t at = tree.branches.size(); at-- > 0;) {
    SwitchTree::Branch& branch = tree.branches[at];
    const auto leaf = whole_leaf(tree, topology, at == 0 ? 0 : tree.branches[at - 1].end, switch_counts);
    branch.row_end = branch.end;
    if (leaf) branch.leaf_cover = tree.switches[*leaf].cover;
    if (leaf && next_leaf == *leaf + 1 && tree.switches[*leaf].parent == tree.switches[*next_leaf].parent &&
        topology.units[*leaf].nodes.size() == topology.units[*next_leaf].nodes.size() &&
        covers_above_leaf(branch) == covers_above_leaf(tree.branches[at + 1])) {
      branch.row_end = tree.branches[at + 1].row_end;
    }
    next_leaf = leaf;
  }
}

}  // namespace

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
  find_rows(tree, topology);
  return tree;
}

}  // namespace confc::scheduling
