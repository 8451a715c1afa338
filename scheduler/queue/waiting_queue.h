#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <queue>
#include <tuple>
#include <utility>
#include <vector>

#include "scheduler/queue/job_table.h"
#include "scheduler/queue/lane_merge.h"
#include "scheduler/queue/priority/priorities.h"
#include "scheduler/queue/qos_precedence.h"
#include "scheduler/scheduler.h"

namespace confc::scheduling {

// What the jobs of a lane have in common, beside their line.
enum class LaneKind : std::uint8_t {
  line,
  owner,
  request,  // and owner, so that what holds one back holds all
};

// The jobs that may start, in Slurm's order.
//
// Priorities change at every calculation, but seldom against one another. Jobs earn points for age at one
// rate until PriorityMaxAge, and an owner's points move all of that owner's jobs together. So the jobs of one
// owner and line that age, or that do not, form a lane that stays sorted, and a walk merges the lanes.
class WaitingQueue {
 public:
  WaitingQueue(const Scheduler& scheduler, const JobTable& jobs, const Priorities& priorities,
               LaneKind lanes);

  // The job's age counts from `since`, which is `never` for as long as it may not accrue any.
  void add(JobIndex job, SimTime since);
  void let_age(JobIndex job, SimTime since);  // for such a job; safe during a walk
  // Takes the job out at once, so that its record may change. Not during a walk.
  void withdraw(JobIndex job);
  SimTime since(JobIndex job) const { return members_[job].since; }
  SimTime age(JobIndex job) const { return std::max<SimTime>(calculated_at_ - since(job), 0); }
  // Safe during a walk. It does nothing to a job that is not here.
  void remove(JobIndex job);
  bool contains(JobIndex job) const { return job < present_.size() && present_[job]; }
  void prefetch(JobIndex job) const {
    if (job < members_.size()) __builtin_prefetch(&members_[job]);
  }
  bool empty() const { return size_ == 0; }
  std::size_t size() const { return size_; }
  bool ages() const { return age_rate_ > 0; }

  // Gives the jobs the age that they had at that time.
  void calculate_ages(SimTime time);
  // Call it when Priorities::of_owner may have changed.
  void rank_owners_again();
  // Whether jobs have changed places since the last walk began, because preemptors have come or gone.
  bool has_new_precedence() { return precedence_.refresh(); }
  const QosPrecedence& precedence() const { return precedence_; }
  std::uint32_t rank_of(const PartitionCandidate& job) const {
    return precedence_.rank(precedence_.class_of(job), job.rank);
  }

  // Where a job that is here stands in each of its partitions, in order.
  void entries_of(JobIndex job, std::vector<QueueEntry>& entries) const;
  // Where one would stand that was submitted now.
  QueueEntry entry_for(const JobOwner& owner, std::int64_t nice, const PartitionCandidate& candidate) const;

  // One walk at a time, during which no job may be added.
  void begin_walk();
  void begin_walk_at(const QueueEntry& first);
  const QueueEntry* next();  // null at the end; valid until the next call
  void skip_line(std::uint32_t line) { skipped_in_[line] = walk_; }
  // These three are about the lane of the last entry.
  LaneKind lane_kind() const { return lane_kind_; }
  JobIndex last_of_lane() const { return cursors_[*last_].lane->jobs.rbegin()->job; }
  void skip_lane() { cursors_[*last_].lane->skipped_in = walk_; }
  // No job of the walk needs its nodes for less time.
  SimTime shortest_run() const {
    return by_minutes_.empty() ? never : limit_seconds(by_minutes_.begin()->first);
  }

 private:
  enum class AgePhase : std::uint8_t { none, growing, full };
  struct Membership {
    SimTime since = 0;
    double owner_points = 0;  // when it was added
    bool filed = false;
    AgePhase phase = AgePhase::none;
  };
  struct LaneCursor {
    double priority = 0;
    double owner_points = 0;
    OwnerLane* lane = nullptr;
    LaneJobs::const_iterator at;
    std::uint32_t rank = 0;
    bool leads_others = false;  // lanes, which join the walk when it has begun
  };

  QueueEntry lane_entry(const JobRecord& record, const PartitionCandidate& candidate,
                        const Membership& member) const;
  double owner_points(const JobRecord& record, const PartitionCandidate& candidate) const;
  double full_priority(double in_lane, double owner_points, bool is_ageing) const;
  AgePhase phase_of(JobIndex job) const;
  void note_phase(JobIndex job);
  void change_phase(JobIndex job);
  std::uint32_t class_of(JobIndex job) const {
    return precedence_.class_of(jobs_[job].admitted->candidates.back());
  }
  void file(JobIndex job, bool in);
  void drop_removed();
  void catch_up();
  void reset_walk();
  void rank_cursor(LaneCursor& cursor, const LaneHome& home, const QueueEntry& entry, double in_lane) const;
  LaneCursor& add_cursor(const LaneGroup::LaneHead& head, LaneJobs::const_iterator at);
  void push_head(const LaneGroup::LaneHead& head, const LaneHome& home);
  bool move_on();

  const JobTable& jobs_;
  const Priorities& priorities_;
  const LaneKind lane_kind_;
  const Ageing ageing_;
  const double age_rate_;  // points a second
  SimTime calculated_at_ = 0;
  std::vector<Membership> members_;
  std::vector<bool> present_;  // apart, so that a walk finds it in the CPU's cache
  std::size_t size_ = 0;
  QosPrecedence precedence_;
  std::vector<LaneGroup> groups_;  // for each line and class of precedence, the jobs that age and the others
  Bits occupied_groups_;
  std::map<std::uint32_t, std::uint32_t> by_minutes_;  // how many entries have each
  std::vector<JobIndex> ageless_;                      // until the next calculation
  std::priority_queue<std::pair<SimTime, JobIndex>, std::vector<std::pair<SimTime, JobIndex>>, std::greater<>>
      young_;
  // The lanes change only between walks, and never for a job that has gone again before the next.
  std::vector<JobIndex> added_;
  std::vector<JobIndex> removed_;
  std::vector<LaneCursor> cursors_;
  LaneMerge merge_;  // has those that have not ended, except the last
  QueueEntry current_;
  std::optional<std::size_t> last_;  // the cursor of `current_`
  std::uint64_t walk_ = 0;
  std::vector<std::uint64_t> skipped_in_;
};

}  // namespace confc::scheduling
