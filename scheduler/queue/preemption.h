#pragma once

#include <optional>
#include <vector>

#include "scheduler/queue/running_jobs.h"

namespace confc::scheduling {

struct Preemption {
  Allocation allocation;  // where the job fits once the victims are out of the way
  std::vector<const RunningJob*> victims;
};

// Finds jobs that may be preempted to make room for a job. The scheduler is left as it was found.
class Preemptor {
 public:
  Preemptor(Scheduler& scheduler, const RunningJobs& running_jobs, const ScheduleSettings& settings);

  std::optional<Preemption> find(const PartitionCandidate& job, double priority, const Bits& within);

 private:
  using Jobs = std::vector<const RunningJob*>;

  Jobs candidates(const PartitionCandidate& job, double priority, const Bits& within, bool suspend) const;
  std::optional<Preemption> by_suspending(const PartitionCandidate& job, const Bits& within,
                                          const Jobs& jobs);
  std::optional<Preemption> by_ending(const PartitionCandidate& job, const Bits& within, Jobs jobs);
  // Releases jobs in order until the job fits. The victims are all that it took.
  std::optional<Preemption> shortest_prefix(const PartitionCandidate& job, const Bits& within,
                                            const Jobs& jobs);

  Scheduler& scheduler_;
  const RunningJobs& running_jobs_;
  const ScheduleSettings& settings_;
};

}  // namespace confc::scheduling
