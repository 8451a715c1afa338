#include "scheduler/state/block_layout.h"

#include <algorithm>
#include <bit>
#include <set>

namespace confc::scheduling {
namespace {

constexpr std::uint64_t largest_block_group = 1U << 15;

// Slurm refuses sizes that are not the first times a power of two, and lint says so.
std::vector<std::uint32_t> block_group_sizes(const std::vector<std::uint64_t>& written) {
  if (written.empty()) return {1, 2, 4, 8, 16};
  std::set<std::uint32_t> sizes{1};
  for (const std::uint64_t size : written) {
    const std::uint64_t blocks = size / std::max<std::uint64_t>(written.front(), 1);
    if (std::has_single_bit(blocks) && blocks <= largest_block_group)
      sizes.insert(static_cast<std::uint32_t>(blocks));
  }
  return {sizes.begin(), sizes.end()};
}

}  // namespace

BlockLayout::Reach BlockLayout::reach_of(Count node_count) const {
  const auto enough = std::ranges::lower_bound(group_sizes, divide_up(node_count, base_size));
  const std::uint32_t part = enough == group_sizes.begin() ? 1 : enough[-1];
  return {enough == group_sizes.end() ? count() : *enough, part, divide_up(node_count, part * base_size)};
}

Bits BlockLayout::nodes_of(std::uint32_t first_block, std::uint32_t end_block) const {
  Bits members(nodes.size());
  for (std::uint32_t block = first_block; block < std::min(end_block, count()); ++block) {
    for (const NodeId node : blocks[block]) members.set(node);
  }
  return members;
}

BlockLayout index_blocks(const Topology& topology, std::size_t node_count) {
  BlockLayout layout{.block_of = std::vector<std::uint32_t>(node_count, BlockLayout::no_block),
                     .peers_end = std::vector<NodeId>(node_count),
                     .nodes = Bits(node_count),
                     .group_sizes = block_group_sizes(topology.block_sizes)};
  Count size = topology.block_sizes.empty() ? 0 : bounded(topology.block_sizes.front());
  for (const TopologyUnit& unit : topology.units) {
    size = or_else(size, std::ssize(unit.nodes));
    layout.blocks.emplace_back();
    for (const NodeId node : unit.nodes) {
      if (layout.nodes.test(node)) continue;
      layout.nodes.set(node);
      layout.block_of[node] = layout.count() - 1;
      layout.blocks.back().push_back(node);
    }
  }
  layout.base_size = std::clamp<Count>(size, 1, INT32_MAX);
  for (auto end = static_cast<NodeId>(node_count); end > 0; --end) {
    const bool has_peer = end < node_count && layout.block_of[end] == layout.block_of[end - 1];
    layout.peers_end[end - 1] = has_peer ? layout.peers_end[end] : end;
  }
  return layout;
}

}  // namespace confc::scheduling
