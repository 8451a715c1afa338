#include "scheduler/state/allocation.h"

namespace confc {

std::uint64_t Allocation::cpus() const {
  std::uint64_t total = 0;
  for (const NodeShare& share : nodes) total += share.cpus;
  return total;
}

std::uint64_t Allocation::memory() const {
  std::uint64_t total = 0;
  for (const NodeShare& share : nodes) total += share.memory;
  return total;
}

std::vector<NodeId> Allocation::node_ids() const {
  std::vector<NodeId> ids;
  ids.reserve(nodes.size());
  for (const NodeShare& share : nodes) ids.push_back(share.node);
  return ids;
}

}  // namespace confc
