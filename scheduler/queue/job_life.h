#pragma once

#include <cstdint>
#include <queue>
#include <unordered_map>
#include <vector>

#include "scheduler/queue/dependencies.h"
#include "scheduler/queue/ledger.h"
#include "scheduler/queue/power.h"
#include "scheduler/queue/waiting_queue.h"

namespace confc::scheduling {

// Takes each job from its submission to its end. Others decide when and where it starts.
class JobLife {
 public:
  JobLife(const Workload& workload, const ScheduleSettings& settings, Scheduler& scheduler,
          RunningJobs& running_jobs, WaitingQueue& queue, PowerManager& power, Ledger& ledger);

  SimTime next_event() const { return events_.empty() ? never : events_.top().time; }
  // Ends, cancels and releases what is due. Returns whether anything was.
  bool advance(SimTime now);
  void submit(std::uint32_t group);

  // These three are safe during a walk of the queue.
  void start(JobIndex job, const PartitionCandidate& candidate, Allocation allocation);
  // Returns whether the job is out of the way at once, which with a grace time it is not.
  bool preempt(JobIndex job);
  void resume_suspended();

  // Queues the jobs that no longer wait for others. Returns whether there were any.
  bool queue_released();

 private:
  struct Event {
    enum class Cause : std::uint8_t { end, cancel, booted, begin };
    SimTime time = 0;
    Cause kind = Cause::end;
    JobIndex job = 0;

    auto operator<=>(const Event&) const = default;
  };
  struct Course {
    SimTime due_end = never;
    std::uint32_t order = 0;
    JobStatus ending = JobStatus::completed;
    bool begun = false;
  };

  bool handle(const Event& event);
  void reject(const JobGroup& group, std::string_view reason);
  void settle(std::uint32_t group, DependencyTracker::DependencyState verdict);
  void enqueue(JobIndex job);
  void begin_running(JobIndex job);
  void plan_end(JobIndex job, SimTime from);
  void vacate(JobIndex job);
  void end(JobIndex job, JobStatus state);
  void evict(JobIndex job);
  void note_begun(JobIndex job);
  const JobKind& kind_of(JobIndex job) const { return workload_.kinds[workload_.jobs[job].kind]; }

  const Workload& workload_;
  const ScheduleSettings& settings_;
  Scheduler& scheduler_;
  RunningJobs& running_jobs_;
  WaitingQueue& queue_;
  PowerManager& power_;
  Ledger& ledger_;
  DependencyTracker dependencies_;
  std::vector<Result<AdmittedJob>> admissions_;  // by kind
  std::vector<Course> courses_;
  std::priority_queue<Event, std::vector<Event>, std::greater<>> events_;
  std::unordered_map<std::uint32_t, JobIndex> next_task_;  // of an array that limits its running tasks
  std::vector<JobIndex> released_;
  std::uint32_t submitted_ = 0;
  SimTime now_ = 0;
};

}  // namespace confc::scheduling
