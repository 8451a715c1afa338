#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/model/topology.h"
#include "scheduler/state/counts.h"

namespace confc::scheduling {

// A tree topology, indexed from the nodes upwards.
struct SwitchTree {
  struct Switch {
    int level = 0;
    std::uint32_t parent = 0;  // itself at a root
    std::uint32_t cover = 0;
  };
  // The nodes below a switch. Switches over the same nodes, as spines are, have the same one.
  struct Cover {
    std::vector<std::uint32_t> leaves;  // its switches of level 0
  };
  // Neighbouring nodes below the same switches.
  struct Branch {
    NodeId end = 0;
    std::vector<std::uint32_t> covers;  // ascending
    // A row is of branches that are each a whole leaf, of one size, with numbers that follow each other and
    // the same switches above.
    NodeId row_end = 0;
    std::optional<std::uint32_t> leaf_cover;  // of a branch that is a whole leaf
  };

  std::vector<Switch> switches;
  std::vector<Cover> covers;
  std::vector<Branch> branches;
  std::vector<std::uint32_t> branch_of;  // by NodeId

  const Branch& branch(NodeId node) const { return branches[branch_of[node]]; }
  Count hops(std::uint32_t from, std::uint32_t to) const;  // boundless between separate trees
};

SwitchTree index_switches(const Topology& topology, std::size_t node_count);

}  // namespace confc::scheduling
