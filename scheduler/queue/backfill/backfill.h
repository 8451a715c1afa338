#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "scheduler/queue/backfill/plan.h"
#include "scheduler/queue/waiting_queue.h"

namespace confc::scheduling {

// Starts jobs out of turn where that delays no job ahead of them.
//
// Slurm reserves nodes for every waiting job in every pass. A reservation matters only to a later job that
// could start now, so here the jobs ahead are planned only when such a job turns up.
class Backfill {
 public:
  // It returns the record of the task that started.
  using Start = std::function<JobIndex(const QueueEntry&, Allocation)>;

  Backfill(Scheduler& scheduler, const RunningJobs& running_jobs, const JobTable& jobs,
           const BackfillSettings& settings);

  // Returns how many jobs it started.
  std::size_t run(WaitingQueue& queue, SimTime now, const Start& start);

  // Planning may take a fixed amount of work for each job, so that a run takes time in proportion to its
  // jobs.
  void earn_work(std::size_t jobs);
  std::size_t passes() const { return passes_; }
  std::uint64_t work() const { return plan_.work(); }  // of planning, in node visits
  std::size_t passes_cut_short() const { return passes_cut_short_; }

 private:
  struct DemandMemo {
    std::optional<Need> need;
    std::uint64_t failed_in = 0;  // the pass in which it did not fit for `failed_for` or longer
    SimTime failed_for = 0;
  };

  void gather(WaitingQueue& queue);
  void run_island(const std::vector<QueueEntry>& jobs, const WaitingQueue& queue, const Start& start);
  std::optional<Allocation> fits_now(const QueueEntry& entry);
  bool is_held_by_limit(const QueueEntry& entry) const;
  void reserve(const QueueEntry& entry);
  DemandMemo& memo_of(const PartitionCandidate& job);

  Scheduler& scheduler_;
  const RunningJobs& running_jobs_;
  const LimitSet& limits_;
  const JobTable& jobs_;
  const BackfillSettings& settings_;
  ReservationPlan plan_;
  std::vector<std::vector<QueueEntry>> tested_;  // by island
  std::vector<DemandMemo> memos_;
  SimTime now_ = 0;
  std::size_t started_ = 0;
  std::size_t passes_ = 0;
  std::size_t passes_cut_short_ = 0;
  bool cut_short_ = false;
  std::uint64_t allowed_work_;
};

}  // namespace confc::scheduling
