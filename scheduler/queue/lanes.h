#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <span>
#include <tuple>
#include <unordered_map>
#include <vector>

#include <absl/container/btree_set.h>

#include "scheduler/admission/candidate.h"
#include "scheduler/job/job_request.h"

namespace confc::scheduling {

// A job in one of its partitions.
struct QueueEntry {
  double priority = 0;
  std::uint32_t rank = 0;
  std::uint32_t order = 0;  // of submission
  const PartitionCandidate* candidate = nullptr;
  JobIndex job = 0;
  std::uint32_t minutes = 0;  // that backfill plans for it
  bool is_task = false;       // of an array

  // Whether it comes first: by rank, then priority, then submission.
  bool operator<(const QueueEntry& other) const {
    if (rank != other.rank) return rank > other.rank;
    if (priority != other.priority) return priority > other.priority;
    return order != other.order ? order < other.order : candidate < other.candidate;
  }
};

// Without the points of their owner, or that time adds. Any change moves them, and ends every iterator.
using LaneJobs = absl::btree_set<QueueEntry, std::less<>>;

// Where a lane belongs in the queue.
struct LaneHome {
  std::uint32_t group = 0;
  std::uint32_t line = 0;
  std::uint32_t precedence = 0;  // its class
  bool is_ageing = false;
};

// Jobs that keep their order among themselves.
struct OwnerLane {
  LaneJobs jobs;
  LaneHome home;
  std::uint32_t place = 0;       // among its group's heads
  std::uint64_t skipped_in = 0;  // a walk
};

// Lanes by their first jobs. They form a heap, which is cheap to order again when every owner's points
// change.
class LaneGroup {
 public:
  struct LaneHead {
    QueueEntry first;  // with the owner's points
    double owner_points = 0;
    const JobOwner* owner = nullptr;  // null when the lane has no points of an owner
    OwnerLane* lane = nullptr;
    // These spare a look at the lane, of which there may be thousands.
    LaneJobs::const_iterator begin;
    const QueueEntry* stored = nullptr;
    double own_points = 0;
  };

  // Jobs with one key share a lane.
  void insert(const void* key, const QueueEntry& entry, const JobOwner* owner, double points,
              const LaneHome& home);
  void erase(const void* key, const QueueEntry& entry);

  template <typename Points>
  void rank_again(Points points_of) {
    constexpr std::size_t ahead = 8;
    for (std::size_t at = 0; at < heads_.size(); ++at) {
      if (at + 2 * ahead < heads_.size()) {
        __builtin_prefetch(heads_[at + 2 * ahead].first.candidate);
        __builtin_prefetch(heads_[at + ahead].first.candidate->charge);
      }
      LaneHead& head = heads_[at];
      if (head.owner) head.owner_points = points_of(*head.owner, *head.first.candidate);
      head.first.priority = head.own_points + std::floor(head.owner_points);
    }
    for (std::size_t place = heads_.size() / 2; place-- > 0;) sink(place);
  }

  std::span<const LaneHead> heads() const { return heads_; }  // the first comes before all others
  // The lanes that can come next only after this one has begun.
  std::span<const LaneHead> heads_after(const OwnerLane& lane) const;

 private:
  static void take_first(LaneHead& head) {
    head.begin = head.lane->jobs.begin();
    head.stored = &*head.begin;
    head.first = *head.stored;
    head.own_points = head.first.priority;
    head.first.priority += std::floor(head.owner_points);
  }
  void swap_heads(std::size_t one, std::size_t other);
  void sink(std::size_t place);
  void reorder(std::size_t place);

  std::unordered_map<const void*, OwnerLane> lanes_;
  std::vector<LaneHead> heads_;
};

}  // namespace confc::scheduling
