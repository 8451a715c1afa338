#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "compiler/model/cluster.h"
#include "scheduler/state/bits.h"
#include "scheduler/state/counts.h"
#include "scheduler/state/node_span.h"

namespace confc::scheduling {

// Finds the nodes with at least so many free cores, megabytes or GPUs. Unless it is exact, amounts are
// rounded down to four steps for each doubling.
class CapacityIndex {
 public:
  explicit CapacityIndex(std::size_t node_count, bool is_exact = false)
      : is_exact_(is_exact), steps_of_(node_count), whole_(node_count) {}

  // Once for each node, before set().
  void add(NodeId node, Count capacity);
  void set(NodeId node, Count amount) {
    const NodeSpan alone{node, node + 1};
    if (const std::uint16_t step = step_for(amount); step != steps_of_[node].now) move({&alone, 1}, step);
  }
  // Gives what `lead` has to nodes that were like it before it was set.
  void follow(NodeId lead, std::span<const NodeSpan> twins) {
    if (steps_of_[lead].now != steps_of_[twins.front().first].now) move(twins, steps_of_[lead].now);
  }
  // Keeps every node with that much, and some with a little less.
  void keep_at_least(Count amount, Bits& nodes) const;
  Count count_at_least(Count amount) const;

 private:
  struct NodeSteps {
    std::uint16_t now = 0;
    std::uint16_t most = 0;
  };

  std::uint16_t step_for(Count amount) const;
  void move(std::span<const NodeSpan> nodes, std::uint16_t step);

  bool is_exact_;
  // For each step from 1, the words of the nodes on it or above. Those that are wholly free are kept apart,
  // so that a job that takes a whole node changes no step.
  std::vector<std::uint64_t> capable_;
  std::vector<std::uint64_t> partly_free_;
  std::vector<std::int32_t> counts_;
  std::vector<NodeSteps> steps_of_;
  Bits whole_;
};

}  // namespace confc::scheduling
