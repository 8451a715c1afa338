#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <queue>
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
  std::uint32_t rank = 0;
  std::uint32_t order = 0;  // of submission
  const PartitionCandidate* candidate = nullptr;
  JobIndex job = 0;

  // Whether it comes first: by rank, then priority, then submission.
  bool operator<(const QueueEntry& other) const {
    return std::tie(other.rank, other.priority, order, candidate) <
           std::tie(rank, priority, other.order, other.candidate);
  }
};

// The jobs that may start, in Slurm's order.
//
// Priorities change all the time, but seldom against one another. Jobs earn points for age at one rate until
// PriorityMaxAge, and none after it; an owner's points move all of that owner's jobs together. So the jobs of
// one owner, line and side of PriorityMaxAge form a lane that stays sorted, and a walk merges the lanes.
// When the owners' points change, only the first job of each lane is sorted again.
class WaitingQueue {
 public:
  WaitingQueue(const Scheduler& scheduler, const JobTable& jobs, const Priorities& priorities);

  // The job's age counts from `since`.
  void add(JobIndex job, SimTime since);
  // Takes the job out at once, so that its record may change. Not during a walk.
  void withdraw(JobIndex job);
  SimTime since(JobIndex job) const { return members_[job].since; }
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
  void skip_line(std::uint32_t line) { skipped_in_[line] = walk_; }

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
  // The lanes of one line on one side of PriorityMaxAge.
  struct LaneGroup {
    std::map<const JobOwner*, OwnerLane> lanes;
    LaneOrder order;
  };
  struct Membership {
    SimTime since = 0;
    double owner_points = 0;  // when it was added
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

  QueueEntry lane_entry(const JobRecord& record, const PartitionCandidate& candidate,
                        const Membership& member) const;
  double owner_points(const JobRecord& record, const PartitionCandidate& candidate) const;
  double full_priority(double in_lane, double owner_points, bool is_ageing) const;
  void file(JobIndex job, bool in);
  void put_in_order(LaneGroup& group, OwnerLane& lane) const;
  void drop_removed();
  void catch_up();
  void push_cursor(const OwnerLane& lane, LaneJobs::const_iterator at);

  const JobTable& jobs_;
  const Priorities& priorities_;
  const Ageing ageing_;
  const double age_rate_;  // points a second
  SimTime now_ = 0;
  std::vector<Membership> members_;
  std::size_t size_ = 0;
  std::vector<LaneGroup> groups_;  // a line's young jobs, then its old ones
  Bits occupied_groups_;
  std::priority_queue<std::pair<SimTime, JobIndex>, std::vector<std::pair<SimTime, JobIndex>>, std::greater<>>
      young_;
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
