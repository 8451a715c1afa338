#pragma once

#include <cstdint>
#include <vector>

#include "compiler/model/cluster.h"
#include "scheduler/state/bits.h"
#include "scheduler/state/counts.h"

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
    if (const std::uint16_t step = step_for(amount); step != steps_of_[node].now) move(node, node + 1, step);
  }
  // Gives what `first` has to the nodes after it, which were like it before it was set.
  void follow(NodeId first, NodeId end) {
    if (steps_of_[first].now != steps_of_[first + 1].now) move(first + 1, end, steps_of_[first].now);
  }
  // Keeps every node with that much, and some with a little less.
  void keep_at_least(Count amount, Bits& nodes) const;
  Count count_at_least(Count amount) const;

 private:
  struct NodeSteps {
    std::uint16_t now = 0;
    std::uint16_t most = 0;
  };
  // The nodes on this step or above. Those that are wholly free are kept apart, so that a job that takes a
  // whole node changes no step.
  struct IndexStep {
    Bits capable;
    Bits partly_free;
  };

  std::uint16_t step_for(Count amount) const;
  void move(NodeId first, NodeId end, std::uint16_t step);

  bool is_exact_;
  std::vector<IndexStep> steps_;  // from step 1
  std::vector<std::int32_t> counts_;
  std::vector<NodeSteps> steps_of_;
  Bits whole_;
};

}  // namespace confc::scheduling
