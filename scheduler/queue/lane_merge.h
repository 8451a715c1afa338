#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include <absl/numeric/int128.h>

#include "scheduler/queue/lanes.h"

namespace confc::scheduling {

// Says which of a walk's lanes comes next. With fair share a pass merges hundreds, in an order that no
// processor can predict, so this heap compares whole numbers and has no branch to choose a child.
class LaneMerge {
 public:
  struct LaneTurn {
    absl::uint128 key;
    const PartitionCandidate* candidate = nullptr;
    std::uint64_t cursor = 0;

    // In the order of QueueEntry. The bits of a positive double rise with it, and those of a negative one
    // fall.
    static LaneTurn of(std::uint32_t rank, double priority, const QueueEntry& entry, std::uint64_t cursor) {
      const auto bits = std::bit_cast<std::int64_t>(priority + 0.0);
      const std::uint64_t falling =
          static_cast<std::uint64_t>(bits) ^ static_cast<std::uint64_t>(~bits >> 63) >> 1U;
      return {absl::MakeUint128(std::uint64_t{~rank} << 32U | falling >> 32U, falling << 32U | entry.order),
              entry.candidate, cursor};
    }
    bool operator<(const LaneTurn& other) const {
      return key < other.key + (std::less()(candidate, other.candidate) ? 1 : 0);
    }
  };

  bool empty() const { return heap_.empty(); }
  void clear() { heap_.clear(); }
  const LaneTurn& first() const { return heap_.front(); }
  void add(const LaneTurn& turn) {
    heap_.emplace_back();
    rise(heap_.size() - 1, turn);
  }
  void drop_first() {
    const LaneTurn last = heap_.back();
    heap_.pop_back();
    if (!heap_.empty()) replace_first(last);
  }
  void replace_first(const LaneTurn& turn) {
    std::size_t hole = 0;
    for (std::size_t child = 1; child + 1 < heap_.size(); child = 2 * hole + 1) {
      child += heap_[child + 1] < heap_[child] ? 1 : 0;
      heap_[std::exchange(hole, child)] = heap_[child];
    }
    if (2 * hole + 2 == heap_.size()) heap_[std::exchange(hole, 2 * hole + 1)] = heap_.back();
    rise(hole, turn);
  }

 private:
  void rise(std::size_t hole, const LaneTurn& turn) {
    for (; hole > 0 && turn < heap_[(hole - 1) / 2]; hole = (hole - 1) / 2)
      heap_[hole] = heap_[(hole - 1) / 2];
    heap_[hole] = turn;
  }

  std::vector<LaneTurn> heap_;
};

}  // namespace confc::scheduling
