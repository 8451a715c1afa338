#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <absl/container/btree_map.h>

#include "scheduler/job/time.h"
#include "scheduler/state/node_span.h"

namespace confc::scheduling {

// When a job's time limit gives back a node, or neighbours that it fills.
struct NodeRelease {
  SimTime time = 0;
  NodeSpan nodes;

  auto operator<=>(const NodeRelease&) const = default;
};

// The releases of running jobs, in order. Each backfill pass reads thousands, so they lie in blocks of time.
class ReleaseSchedule {
 public:
  static constexpr SimTime block_seconds = 32;
  using Blocks = absl::btree_map<SimTime, std::vector<NodeRelease>>;  // by the time at which each ends

  static SimTime block_end(SimTime time) { return (time / block_seconds + 1) * block_seconds; }

  // Those of one job, which are in order and have one time.
  void add(std::span<const NodeRelease> releases) {
    std::vector<NodeRelease>& block = blocks_[block_end(releases.front().time)];
    const auto before = std::ssize(block);
    block.resize(block.size() + releases.size());
    auto kept = block.begin() + before;
    auto filled = block.end();
    for (auto added = releases.rbegin(); added != releases.rend(); ++added) {
      const auto later = std::upper_bound(block.begin(), kept, *added);
      filled = std::move_backward(later, std::exchange(kept, later), filled);
      *--filled = *added;
    }
  }
  void remove(std::span<const NodeRelease> releases) {
    const auto block = blocks_.find(block_end(releases.front().time));
    std::vector<NodeRelease>& all = block->second;
    auto rest = std::ranges::lower_bound(all, releases.front());
    auto filled = rest++;
    for (const NodeRelease& gone : releases.subspan(1)) {
      for (; *rest != gone; ++rest) *filled++ = *rest;
      ++rest;
    }
    all.erase(filled, rest);
    if (all.empty()) blocks_.erase(block);
  }
  const Blocks& blocks() const { return blocks_; }

 private:
  Blocks blocks_;
};

}  // namespace confc::scheduling
