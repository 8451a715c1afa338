#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "scheduler/queue/backfill/backfill.h"
#include "scheduler/queue/main_scheduler.h"
#include "scheduler/queue/outages.h"

namespace confc::scheduling {

// slurmctld's queue: it accepts jobs, starts, preempts and ends them. The caller moves the clock, which
// begins at 0. Each moment is advance(), any number of submit(), and finish_moment().
class QueueEngine {
 public:
  // The scheduler holds no job yet, and outlives the engine.
  QueueEngine(Scheduler& scheduler, ScheduleSettings settings, FactorKinds factors = all_priority_factors());
  QueueEngine(const QueueEngine&) = delete;

  // Saves memory when many are to come.
  void reserve(std::size_t submissions, std::size_t records) { life_.reserve(submissions, records); }
  // Gives the next number to an sbatch call, and the next indices to its records. It may be submitted later,
  // in any order, or never.
  SubmissionId enrol(std::uint32_t records = 1) { return life_.enrol(records); }
  // Schedules before it returns, as when sbatch is called for one job after another. The error is slurmctld's
  // refusal.
  Result<void> submit(SubmissionId id, const JobRequest& request, const JobCourse& course = {});

  void plan_outages(std::span<const NodeOutage> outages) { outages_.plan(scheduler_.cluster(), outages); }

  // When something next happens, given the caller's next submission; `never` when nothing will.
  SimTime next_time(SimTime next_submission = never) const;
  void advance(SimTime now);
  void finish_moment();
  // Closes the books at `end`, or at the last change to a job if that is `never`. Nothing may follow.
  SimulationOutcome finish(SimTime end);

  // To begin from a cluster that is at work: set its nodes, adopt its running jobs and then its pending ones,
  // oldest first, and call schedule().
  void set_node(NodeId node, bool usable, NodePower power) { power_.set_node(node, usable, power); }
  void adopt_running(SubmissionId id, const JobRequest& request, Allocation allocation, SimTime ran);
  // No limit on submissions refuses it.
  Result<void> adopt_pending(SubmissionId id, const JobRequest& request, JobCourse course);
  // Takes one task out of an adopted array's record, as one that has run for `ran` already.
  JobIndex adopt_task(SubmissionId id, std::uint64_t minutes, Allocation allocation, SimTime ran) {
    return life_.adopt_task(id, minutes, std::move(allocation), ran);
  }
  void add_nice(JobIndex job, std::int32_t nice);
  void schedule();

  Scheduler& scheduler() { return scheduler_; }
  const ScheduleSettings& settings() const { return settings_; }
  const JobTable& jobs() const { return jobs_; }
  const RunningJobs& running_jobs() const { return running_jobs_; }
  // The records of a heterogeneous job, its leader first; empty for another job.
  std::span<const JobIndex> components(SubmissionId id) const { return life_.components(id); }
  std::span<const JobIndex> split_tasks(SubmissionId id) const { return life_.split_tasks(id); }
  const JobOutcome& outcome_of(JobIndex job) const { return ledger_.outcome().jobs[job]; }
  const std::string& refusal_of(JobIndex job) const {
    return ledger_.outcome().reasons[outcome_of(job).reason];
  }
  const RunningJob* running(JobIndex job) const { return running_jobs_.find(job); }  // null without nodes
  bool is_queued(JobIndex job) const { return queue_.contains(job); }  // neither running nor held back
  bool is_beyond_passes(JobIndex job) const { return main_.is_beyond_passes(job); }
  PendingReason reason_of(JobIndex job) const;     // of a pending job
  std::string reason_text_of(JobIndex job) const;  // the same as squeue prints it
  // Call it between submit() and asking for reasons: a submission renews only those that it must.
  void refresh_reasons();
  PriorityParts priority_of(JobIndex job, const PartitionCandidate& candidate,
                            std::optional<SimTime> age = std::nullopt) const;
  std::vector<QueueEntry> queue_order(std::size_t most);
  std::uint32_t rank_of(const PartitionCandidate& job) const { return queue_.rank_of(job); }
  bool has_loose_order() const { return queue_.precedence().is_loose(); }
  std::size_t queue_length() const { return queue_.size(); }
  std::uint64_t backfill_work() const { return backfill_ ? backfill_->work() : 0; }
  // The one copy of it that limits and priority factors are shown.
  const JobOwner& owner_of(const JobRequest& request) { return *jobs_.intern(request.owner); }
  // The nodes that no waiting job would keep from this one, were it submitted now.
  const Bits& unclaimed_nodes(const JobRequest& request, const PartitionCandidate& candidate);

 private:
  void ask_for_pass();
  void run_passes(std::size_t depth);
  SimTime next_policy_change(bool has_other_events) const;
  SimTime next_calculation(bool has_other_events) const;
  bool calculate();
  void want_full_pass();
  void want_backfill();
  void run_backfill();
  std::string node_state(NodeId node) const;

  Scheduler& scheduler_;
  const ScheduleSettings settings_;
  JobTable jobs_;
  Priorities priorities_;
  RunningJobs running_jobs_{scheduler_, settings_};
  WaitingQueue queue_;
  PowerManager power_{scheduler_, running_jobs_, settings_.boot_time};
  OutageCalendar outages_;
  Ledger ledger_{running_jobs_};
  JobLife life_{jobs_, settings_, scheduler_, priorities_, running_jobs_, queue_, power_, ledger_};
  MainScheduler main_{scheduler_, settings_, jobs_, running_jobs_, queue_, life_};
  std::optional<Backfill> backfill_;
  // Whether passes go to the end of the queue and free no nodes, so that they leave it settled.
  const bool settles_;
  bool has_stale_reasons_ = false;
  SimTime now_ = 0;
  SimTime backfill_at_ = never;
  SimTime last_backfill_ = -1;
  SimTime full_pass_at_ = never;
  SimTime quick_pass_at_ = never;
  SimTime last_quick_pass_ = -never;
};

}  // namespace confc::scheduling
