#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <unordered_map>
#include <vector>

#include <absl/container/btree_set.h>

#include "compiler/source/result.h"
#include "scheduler/queue/accrual.h"
#include "scheduler/queue/dependencies.h"
#include "scheduler/queue/holds.h"
#include "scheduler/queue/ledger.h"
#include "scheduler/queue/power.h"
#include "scheduler/queue/wait_cause.h"
#include "scheduler/queue/waiting_queue.h"

namespace confc::scheduling {

// What sbatch is not told about a job.
struct JobCourse {
  std::uint32_t tasks_per_record = 1;  // more only for an array that was enrolled as one record
  SimTime runs = never;                // `never` for as long as its time limit allows
  SimTime cancel = never;              // the time of the scancel
  // For a job that is older than the queue:
  bool is_accepted = false;  // so the limits on submissions do not refuse it
  SimTime waited = 0;
  PendingReason stuck_on = PendingReason::none;  // something outside the queue, which never lets it go
};

enum class LifeChange : std::uint8_t {
  none,
  unannounced,  // a job has ended, but slurmctld schedules only when its epilog has
  asks_for_pass,
};

// Takes each job from its submission to its end. Others decide when and where it starts.
class JobLife {
 public:
  JobLife(JobTable& jobs, const ScheduleSettings& settings, Scheduler& scheduler, Priorities& priorities,
          RunningJobs& running_jobs, WaitingQueue& queue, PowerManager& power, Ledger& ledger);

  void reserve(std::size_t submissions, std::size_t records);
  SubmissionId enrol(std::uint32_t records);
  // The error is slurmctld's refusal.
  Result<void> submit(SubmissionId id, const JobRequest& request, const JobCourse& course);
  // Takes in a job that has run for `ran` already, whether or not it would be accepted now.
  void adopt_running(SubmissionId id, const JobRequest& request, Allocation allocation, SimTime ran);
  // Takes one task out of an adopted array's record, as one that has run for `ran` already.
  JobIndex adopt_task(SubmissionId id, std::uint64_t minutes, Allocation allocation, SimTime ran);
  // The records of a heterogeneous job, its leader first; empty for another job.
  std::span<const JobIndex> components(SubmissionId id) const;
  // The tasks that have left an array's record by starting, in order.
  std::span<const JobIndex> split_tasks(SubmissionId id) const;

  SimTime next_event() const { return events_.empty() ? never : events_.begin()->time; }
  // Ends, cancels and releases what is due.
  LifeChange advance(SimTime now);

  // These are safe during a walk of the queue. The first returns the record of the task that started.
  JobIndex start(JobIndex job, const PartitionCandidate& candidate, Allocation allocation);
  JobIndex backfill(JobIndex job, const PartitionCandidate& candidate, std::uint64_t minutes,
                    Allocation allocation);
  // Returns whether the job is out of the way at once, which with a grace time it is not.
  bool preempt(JobIndex job);
  void resume_suspended();
  // Why the job waits, as squeue would show it from now on.
  void note_cause(JobIndex job, const WaitCause& cause);

  // Jobs lose these nodes, and are requeued if they may be.
  void fail_nodes(const std::vector<NodeId>& nodes);
  // Without AccountingStorageEnforce=safe, Slurm ends the jobs that have used up a GrpTRESMins or a GrpWall.
  bool end_jobs_over_budget();
  bool waits_for_budget() const { return held_by_budget_ > 0; }  // some job does
  std::vector<HeldTime> take_holds(SimTime end);

  // Queues the jobs that no longer wait for others. Returns whether there were any.
  bool queue_released();

 private:
  struct JobTimer {
    enum class Cause : std::uint8_t {
      end,
      cancel,
      booted,
      begin,
      exemption_over,
      switch_wait_over,
      epilog_over
    };
    SimTime time = 0;
    Cause cause = Cause::end;
    JobIndex job = 0;

    auto operator<=>(const JobTimer&) const = default;
  };
  struct ArrayProgress {
    std::uint32_t max_running = 0;  // after the % of --array
    JobIndex next = no_index;       // where each task has a record, the first that the % holds back
    std::uint32_t active = 0;       // where they share one, how many of `split` have not ended
    std::vector<JobIndex> split;
  };

  void prefetch_ends() const;
  bool handle(const JobTimer& timer);
  tl::unexpected<Error> reject(SubmissionId id, const JobRequest& request, Error error);
  void accept(JobIndex job, const JobRequest& request, const JobCourse& course, const AdmittedJob* admitted);
  void settle(SubmissionId id, DependencyState state, SimTime since);
  Result<void> submit_components(SubmissionId id, const JobRequest& request, const JobCourse& course);
  void keep_out(JobIndex job, const WaitCause& cause);
  void keep_out(JobIndex job, PendingReason reason) { keep_out(job, WaitCause{reason}); }
  WaitCause cause_without_partition(const JobRecord& record) const;
  WaitCause cause_on_arrival(const JobRecord& record) const;
  WaitCause first_cause(const JobRecord& record, const PartitionCandidate& job) const;
  bool waits_for_reservation(JobIndex job);
  bool drop_switch_limit(JobIndex job);
  const PartitionCandidate& candidate_in(JobIndex job, std::uint32_t partition) const;
  bool preempt_record(JobIndex job);
  void enqueue(JobIndex job, SimTime since);
  JobIndex split_task(JobIndex job);
  void release_task(JobIndex ended);
  void occupy(JobIndex job, const PartitionCandidate& candidate, std::uint64_t minutes, Allocation allocation,
              SimTime age = 0);
  void begin_running(JobIndex job);
  void plan_end(JobIndex job);
  JobIndex leave_queue(JobIndex job);
  void vacate(JobIndex job, SimTime epilog_time = 0);
  void free_nodes(JobIndex job);
  void end(JobIndex job, JobStatus status);
  void evict(JobIndex job);
  void requeue(JobIndex job);
  std::vector<JobIndex> running_where(const std::function<bool(const RunningJob&)>& holds) const;
  void note_begun(JobIndex job);
  void announce(Milestone milestone, JobIndex job, const RunningJob* running = nullptr);

  JobTable& jobs_;
  const ScheduleSettings& settings_;
  Scheduler& scheduler_;
  Priorities& priorities_;
  RunningJobs& running_jobs_;
  WaitingQueue& queue_;
  PowerManager& power_;
  Ledger& ledger_;
  DependencyTracker dependencies_{settings_.has_singletons};
  AccrualLimits accrual_{scheduler_, jobs_, queue_};
  HoldBook holds_{scheduler_.policy(), settings_.counts_from};

  absl::btree_multiset<JobTimer> events_;
  std::unordered_map<SubmissionId, ArrayProgress> arrays_;
  std::unordered_map<SubmissionId, std::vector<JobIndex>> components_;
  std::vector<JobIndex> released_;
  std::uint32_t accepted_ = 0;
  std::int64_t held_by_budget_ = 0;
  SimTime now_ = 0;
};

}  // namespace confc::scheduling
