#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <map>
#include <vector>

#include "compiler/model/cluster.h"
#include "scheduler/job/time.h"

namespace confc::scheduling {

// Neighbours that are alike: [first, end).
struct NodeSpan {
  NodeId first = 0;
  NodeId end = 0;

  std::uint32_t size() const { return end - first; }
  auto operator<=>(const NodeSpan&) const = default;
};

// When a job's time limit gives back a node, or neighbours that it fills.
struct NodeRelease {
  SimTime time = 0;
  NodeSpan nodes;

  auto operator<=>(const NodeRelease&) const = default;
};

// The releases of running jobs, in order. Each backfill pass reads thousands, so they lie in blocks of time.
class ReleaseSchedule {
 public:
  static constexpr SimTime block_seconds = 128;
  using Blocks = std::map<SimTime, std::vector<NodeRelease>>;  // by the time at which each ends

  static SimTime block_end(SimTime time) { return (time / block_seconds + 1) * block_seconds; }

  void add(const NodeRelease& release) {
    std::vector<NodeRelease>& block = blocks_[block_end(release.time)];
    block.insert(std::ranges::upper_bound(block, release), release);
  }
  void remove(const NodeRelease& release) {
    const auto block = blocks_.find(block_end(release.time));
    std::vector<NodeRelease>& all = block->second;
    all.erase(std::ranges::lower_bound(all, release));
    if (all.empty()) blocks_.erase(block);
  }
  const Blocks& blocks() const { return blocks_; }

 private:
  Blocks blocks_;
};

}  // namespace confc::scheduling
