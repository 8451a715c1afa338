#pragma once

#include <cstdint>
#include <vector>

#include "compiler/model/topology.h"
#include "scheduler/state/bits.h"
#include "scheduler/state/counts.h"

namespace confc::scheduling {

// A block topology, indexed. Base blocks are the BlockName lines; each larger size in BlockSizes groups 2, 4
// or 8 of them, in the file's order.
struct BlockLayout {
  static constexpr std::uint32_t no_block = ~0U;

  // What a job of some size may spread over. With BlockSizes=4,16, ten nodes lie in one group of four base
  // blocks, and in at most three of its parts, each of one base block.
  struct Reach {
    std::uint32_t group = 1;  // base blocks
    std::uint32_t part = 1;   // base blocks
    Count most_parts = 1;

    bool limits_parts() const { return group != part * most_parts; }
  };

  std::vector<std::vector<NodeId>> blocks;
  std::vector<std::uint32_t> block_of;  // by NodeId
  std::vector<NodeId> peers_end;        // by NodeId: where its neighbours in the same base block end
  Bits nodes;
  Count base_size = 1;
  std::vector<std::uint32_t> group_sizes;  // in base blocks, ascending from 1

  std::uint32_t count() const { return static_cast<std::uint32_t>(blocks.size()); }
  Reach reach_of(Count node_count) const;
  Bits nodes_of(std::uint32_t first_block, std::uint32_t end_block) const;
};

BlockLayout index_blocks(const Topology& topology, std::size_t node_count);

}  // namespace confc::scheduling
