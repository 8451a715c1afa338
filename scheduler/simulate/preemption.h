#pragma once

#include <optional>
#include <vector>

#include "scheduler/simulate/occupancy.h"

namespace confc::simulation {

struct Preemption {
  Allocation allocation;  // where the job fits once the victims are out of the way
  std::vector<const RunningJob*> victims;
};

// Finds jobs of lower partition tiers that make room for a job. The scheduler is left as it was found.
class Preemptor {
 public:
  Preemptor(Scheduler& scheduler, const Occupancy& occupancy, const ScheduleSettings& settings);

  std::optional<Preemption> find(const Candidacy& job, const Bits& within);

 private:
  using Jobs = std::vector<const RunningJob*>;

  Jobs candidates(const Candidacy& job, const Bits& within, bool suspend) const;
  std::optional<Preemption> by_suspending(const Candidacy& job, const Bits& within, const Jobs& jobs);
  std::optional<Preemption> by_ending(const Candidacy& job, const Bits& within, Jobs jobs);
  // Releases jobs in order until the job fits. The victims are all that it took.
  std::optional<Preemption> shortest_prefix(const Candidacy& job, const Bits& within, const Jobs& jobs);

  Scheduler& scheduler_;
  const Occupancy& occupancy_;
  const ScheduleSettings& settings_;
  std::vector<std::vector<std::uint32_t>>
      prey_;  // for each partition, those that it may preempt, lowest first
};

}  // namespace confc::simulation
