#pragma once

#include <cstdint>
#include <deque>
#include <set>
#include <utility>
#include <vector>

#include "scheduler/queue/settings.h"
#include "scheduler/scheduler.h"

namespace confc::scheduling {

// A job in one of its partitions.
struct Waiting {
  double rank = 0;          // orders the jobs of one lane, the highest first
  std::uint32_t order = 0;  // of submission
  JobIndex job = 0;
  const PartitionCandidate* candidate = nullptr;

  bool operator<(const Waiting& other) const {
    return rank != other.rank ? rank > other.rank : order < other.order;
  }
};

// The jobs that may start, in Slurm's order: by partition tier, then priority, then submission.
//
// All jobs age at one rate until PriorityMaxAge, so their order never changes while they are young, nor once
// they are old. Each partition therefore has two lanes that stay sorted, and nothing is ever sorted again.
class WaitingQueue {
 public:
  WaitingQueue(const Scheduler& scheduler, const ScheduleSettings& settings, std::size_t job_count);

  void add(JobIndex job, std::uint32_t order, const AdmittedJob& admitted, std::int64_t nice);
  // Safe during a walk. It does nothing to a job that is not here.
  void remove(JobIndex job);
  bool contains(JobIndex job) const { return members_[job].present; }
  bool empty() const { return size_ == 0; }
  std::size_t size() const { return size_; }
  void advance(SimTime now);

  // One walk at a time, during which no job may be added.
  void begin_walk();
  const Waiting* next();  // null at the end
  void skip_partition(std::uint32_t partition) { skipped_in_[partition] = walk_; }

 private:
  using JobLane = std::set<Waiting>;
  struct Member {
    const AdmittedJob* admitted = nullptr;
    SimTime since = 0;
    std::int32_t nice = 0;
    std::uint32_t order = 0;
    bool present = false;
    bool old = false;
  };
  struct Head {
    std::uint32_t tier = 0;
    double priority = 0;
    std::uint32_t lane = 0;
    JobLane::const_iterator at;

    bool operator<(const Head& other) const;
  };

  double size_factor(const PartitionCandidate& candidate) const;
  void file(JobIndex job, bool in);
  void drop_removed();
  void push_head(std::uint32_t lane, JobLane::const_iterator at);

  const Scheduler& scheduler_;
  const ScheduleSettings& settings_;
  double total_cpus_ = 0;
  double age_rate_ = 0;  // priority a second
  SimTime now_ = 0;
  std::vector<Member> members_;
  std::size_t size_ = 0;
  std::vector<JobLane> lanes_;  // a partition's young jobs, then its old ones
  Bits occupied_lanes_;
  std::deque<std::pair<SimTime, JobIndex>> ageing_;
  std::vector<JobIndex> removed_;
  std::vector<Head> heads_;  // a heap
  std::uint64_t walk_ = 0;
  std::vector<std::uint64_t> skipped_in_;
};

}  // namespace confc::scheduling
