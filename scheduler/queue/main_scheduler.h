#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <unordered_map>
#include <vector>

#include "scheduler/queue/claims.h"
#include "scheduler/queue/job_life.h"
#include "scheduler/queue/preemption.h"
#include "scheduler/queue/shortage_watch.h"

namespace confc::scheduling {

// Slurm's main scheduler: it starts jobs in the queue's order, and lets none delay one that is ahead of it.
class MainScheduler {
 public:
  MainScheduler(Scheduler& scheduler, const ScheduleSettings& settings, JobTable& jobs,
                const RunningJobs& running_jobs, WaitingQueue& queue, JobLife& life);

  // One pass. It gives up, and returns false, once it has passed over `depth` jobs that close no partition.
  bool run(std::size_t depth);
  // Whether another pass would change nothing, provided that nothing has happened since but submissions.
  bool is_settled() const { return is_settled_; }
  void unsettle() { is_settled_ = false; }
  // The same as a pass, for a queue that was settled until this job came. It looks at other jobs only if the
  // new one claims nodes ahead of them, so a long queue costs no more for each job than a short one.
  void run_for(JobIndex job);

  // For a job in the queue, as of the last pass.
  PendingReason reason_of(JobIndex job) const;
  // Whether a job ahead of it ends each pass, so that it keeps some earlier reason.
  bool is_beyond_passes(JobIndex job) const;
  // run_for() leaves a job alone that is sure to go on waiting, although by now another limit may be the
  // first to hold it. This brings those reasons up to date.
  void refresh_reasons();
  // Gives every job in the queue the reason that a new pass would, and starts none.
  void review_reasons(Ledger& ledger);

  // For backfill, during its walk of the queue. The first two note the limit that holds the job.
  bool is_held_early(const QueueEntry& entry);
  bool is_held_on_any_nodes(JobIndex job, const PartitionCandidate& candidate);
  void forget_selections() {
    if (!refused_cpus_.empty()) refused_cpus_.clear();
  }
  // Where a limit holds the job, this gives the nodes that it would get, and preempts nobody.
  Selection make_room(const QueueEntry& entry, const Bits& nodes, PendingReason reason);
  const Bits& unclaimed_nodes(const QueueEntry& entry) const { return claims_.left_for(entry).nodes(); }

 private:
  // The last job of a line for which no nodes were found. That holds until nodes of its island are
  // freed or the claims ahead of it change. Limits are not remembered, as any job's end may lift them.
  struct NoRoom {
    JobIndex job = no_index;
    const PartitionCandidate* candidate = nullptr;
    std::uint64_t epoch = 0;
    std::uint64_t claims = 0;
    PendingReason reason = PendingReason::none;
  };

  bool walk(std::size_t depth);
  void take_claim(const NodeClaim& claim);
  WaitCause start_tasks(const QueueEntry& entry, const Unclaimed& left);
  void remember_failure(const QueueEntry& entry, const Selection& selection, const WaitCause& cause,
                        const Unclaimed& left);
  WaitCause start_components(const QueueEntry& entry, const Unclaimed& left);
  WaitCause wait_for(const QueueEntry& entry, const WaitCause& cause, const Unclaimed& left);
  bool has_reason_from_earlier(const QueueEntry& entry) const;
  PendingReason after_preferred(const QueueEntry& entry, PendingReason reason) const;
  WaitCause early_cause(const QueueEntry& entry, const Unclaimed& left) const;
  WaitCause probe(const QueueEntry& entry, const Unclaimed& left);
  WaitCause late_cause(const QueueEntry& entry, const Selection& selection) const;
  Selection find_room(const QueueEntry& entry, const Unclaimed& left);
  Selection select_among(const PartitionCandidate& job, const Unclaimed& left);
  void skip_those_held_alike(const LimitInForce* limit);
  void refresh_rest_of_walk(JobIndex but);
  const Bits& nodes_for(const PartitionCandidate& job, const Unclaimed& left);
  WaitCause after_counting_nodes(const PartitionCandidate& job, const WaitCause& cause,
                                 const Unclaimed& left) const;
  bool claims_still_stand() const;
  bool holds_still_stand();
  bool is_unmoved_since(std::uint64_t changes);

  Scheduler& scheduler_;
  const LimitSet& limits_;
  const ScheduleSettings& settings_;
  JobTable& jobs_;
  const RunningJobs& running_jobs_;
  WaitingQueue& queue_;
  JobLife& life_;
  Preemptor preemptor_;
  ClaimList claims_;
  ShortageWatch shortages_;
  std::vector<NoRoom> no_room_;  // by line
  // One of each kind of job that a limit holds only for the nodes that it would get, as MaxTRESPerNode does.
  // Another job's start can change those.
  std::map<const PartitionCandidate*, QueueEntry> held_for_nodes_;
  // The CPUs of a job's last selection, which a limit refused. Until backfill has tried the job, Slurm counts
  // these when it finds no nodes, so a job with --exclusive goes on keeping none from others.
  std::unordered_map<JobIndex, Count> refused_cpus_;
  std::uint32_t widest_waiting_ = 0;  // in nodes, of the jobs that were tried since the last pass began
  bool is_settled_ = false;
  std::uint64_t changes_ = 0;        // after which a claim may no longer stand
  std::vector<QueueEntry> entries_;  // these two are kept only for their memory
  Bits narrowed_;
};

}  // namespace confc::scheduling
