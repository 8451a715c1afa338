#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "scheduler/queue/backfill/plan.h"
#include "scheduler/queue/backfill/quotas.h"
#include "scheduler/queue/main_scheduler.h"

namespace confc::scheduling {

// Starts jobs out of turn where that delays no job ahead of them.
//
// Slurm reserves nodes for every waiting job in every pass. A reservation matters only to a later job that
// could start now, so here the jobs ahead are planned only when such a job turns up.
class Backfill {
 public:
  Backfill(Scheduler& scheduler, const RunningJobs& running_jobs, const JobTable& jobs,
           const BackfillSettings& settings, WaitingQueue& queue, JobLife& life, MainScheduler& main);

  // Returns whether it started or preempted a job.
  bool run(SimTime now);
  std::uint64_t work() const;  // of planning, in lots of nodes looked at

 private:
  struct IslandPass {
    IslandPass(const Scheduler& scheduler, const RunningJobs& running_jobs, const BackfillSettings& settings)
        : stored{{{scheduler, running_jobs, settings}, {scheduler, running_jobs, settings}}} {}

    std::array<ReservationPlan, 2> stored;
    std::span<ReservationPlan> plans;  // a second is for the jobs of advance reservations
    std::uint64_t pass = 0;            // in which the rest was set
    std::vector<QueueEntry> waiting;
    std::size_t planned = 0;
    bool is_closed = false;  // to every job of the queue
  };
  // The shortest time for which a demand found no nodes in a pass.
  struct Misfit {
    std::uint64_t pass = 0;
    SimTime duration = 0;
    SimTime with_preemption = 0;
  };

  IslandPass& pass_of(std::uint32_t island);
  IslandPass& begin_pass(std::uint32_t island);
  bool is_tested(const QueueEntry& entry);
  SimTime duration_of(const QueueEntry& entry) const;
  Misfit& misfit_of(const PartitionCandidate& job);
  static bool leaves_room(const IslandPass& pass, const RoomQuestion& question);
  bool may_have_room(const IslandPass& pass, const QueueEntry& entry) const;
  void close_if_full(IslandPass& pass);
  bool start_on_free_nodes(IslandPass& pass, const QueueEntry& entry);
  bool start_by_preempting(IslandPass& pass, const QueueEntry& entry);
  void plan_next(IslandPass& pass, const RoomQuestion& question);
  void plan_all(IslandPass& pass, SimTime end);
  bool may_reserve(const QueueEntry& entry) const;
  std::uint64_t minutes_for(IslandPass& pass, const QueueEntry& entry, const Allocation& allocation);
  const RunningJob& start(IslandPass& pass, const QueueEntry& entry, Allocation allocation);

  Scheduler& scheduler_;
  const RunningJobs& running_jobs_;
  const JobTable& jobs_;
  const BackfillSettings& settings_;
  WaitingQueue& queue_;
  JobLife& life_;
  MainScheduler& main_;
  NeedBook needs_{scheduler_, running_jobs_};
  BackfillQuotas quotas_;
  std::vector<std::unique_ptr<IslandPass>> islands_;  // each from its first pass on
  std::vector<Misfit> misfits_;                       // by demand
  SimTime now_ = 0;
  std::uint64_t pass_ = 0;
  std::size_t open_islands_ = 0;
  bool has_limits_ = false;  // that delay jobs
  bool has_preempted_ = false;
  Bits nodes_;  // kept only for its memory
};

}  // namespace confc::scheduling
