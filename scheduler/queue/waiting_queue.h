#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "scheduler/queue/job_table.h"
#include "scheduler/queue/priority/priorities.h"
#include "scheduler/scheduler.h"

namespace confc::scheduling {

// A job in one of its partitions.
struct QueueEntry {
  double priority = 0;
  std::uint32_t tier = 0;
  std::uint32_t order = 0;  // of submission
  const PartitionCandidate* candidate = nullptr;
  JobIndex job = 0;

  // Whether it comes first: by partition tier, then priority, then submission.
  bool operator<(const QueueEntry& other) const {
    return std::tie(other.tier, other.priority, order, candidate) <
           std::tie(tier, priority, other.order, other.candidate);
  }
};

// The jobs that may start, in Slurm's order.
//
// Priorities change all the time, but seldom against one another. Jobs earn points for age at one rate until
// PriorityMaxAge, and none after it; an owner's points move all of that owner's jobs together. So the jobs of
// one owner, partition and side of PriorityMaxAge form a lane that stays sorted, and a walk merges the lanes.
// When the owners' points change, only the first job of each lane is sorted again.
class WaitingQueue {
 public:
  WaitingQueue(const Scheduler& scheduler, const JobTable& jobs, const Priorities& priorities);

  // The job's age counts from `since`, which is no earlier than that of any job added before.
  void add(JobIndex job, SimTime since);
  // Safe during a walk. It does nothing to a job that is not here.
  void remove(JobIndex job);
  bool contains(JobIndex job) const { return job < members_.size() && members_[job].present; }
  bool empty() const { return size_ == 0; }
  std::size_t size() const { return size_; }

  void advance(SimTime now);
  // Call it when Priorities::of_owner may have changed.
  void rank_owners_again();

  // Where a job that is here stands in each of its partitions, in order.
  void entries_of(JobIndex job, std::vector<QueueEntry>& entries) const;
  // Where one would stand that was submitted now.
  QueueEntry entry_for(const JobOwner& owner, std::int64_t nice, const PartitionCandidate& candidate) const;

  // One walk at a time, during which no job may be added.
  void begin_walk();
  void begin_walk_at(const QueueEntry& first);
  const QueueEntry* next();  // null at the end; valid until the next call
  void skip_partition(std::uint32_t partition) { skipped_in_[partition] = walk_; }

 private:
  struct OwnerLane;
  using LaneOrder = std::map<QueueEntry, OwnerLane*>;  // by first job, with the owner's points
  using LaneJobs = std::set<QueueEntry, std::less<>>;  // with neither those nor the points that time adds
  struct OwnerLane {
    LaneJobs jobs;
    double owner_points = 0;
    bool is_ageing = true;
    LaneOrder::iterator place;  // unless it is empty
  };
  // The lanes of one partition on one side of PriorityMaxAge.
  struct LaneGroup {
    std::map<const JobOwner*, OwnerLane> lanes;
    LaneOrder order;
  };
  struct Membership {
    SimTime since = 0;
    bool present = false;
    bool filed = false;
    bool old = false;
  };
  struct LaneCursor {
    double priority = 0;
    const OwnerLane* lane = nullptr;
    LaneJobs::const_iterator at;

    bool operator<(const LaneCursor& other) const;  // whether it comes later
  };

  QueueEntry lane_entry(const JobOwner& owner, std::int64_t nice, const PartitionCandidate& candidate,
                        const Membership& member) const;
  double full_priority(double in_lane, double owner_points, bool is_ageing) const;
  void file(JobIndex job, bool in);
  void put_in_order(LaneGroup& group, OwnerLane& lane) const;
  void drop_removed();
  void catch_up();
  void push_cursor(const OwnerLane& lane, LaneJobs::const_iterator at);

  const Scheduler& scheduler_;
  const JobTable& jobs_;
  const Priorities& priorities_;
  const Ageing ageing_;
  const double age_rate_;  // points a second
  SimTime now_ = 0;
  std::vector<Membership> members_;
  std::size_t size_ = 0;
  std::vector<LaneGroup> groups_;  // a partition's young jobs, then its old ones
  Bits occupied_groups_;
  std::deque<std::pair<SimTime, JobIndex>> young_;
  // The lanes change only between walks, and never for a job that has gone again before the next.
  std::vector<JobIndex> added_;
  std::vector<JobIndex> removed_;
  std::vector<LaneCursor> cursors_;  // a heap
  bool has_every_lane_ = false;      // or else a lane joins the walk when the one before it begins
  QueueEntry current_;
  std::uint64_t walk_ = 0;
  std::vector<std::uint64_t> skipped_in_;
};

}  // namespace confc::scheduling
