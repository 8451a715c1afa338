#pragma once

#include <vector>

#include "scheduler/queue/running_jobs.h"

namespace confc::scheduling {

// While it lives, the cores on which jobs of that rank or a higher one wait to resume count as taken.
class SuspendedCores {
 public:
  // Takes out of `nodes` those of them that have no other core to spare.
  SuspendedCores(Scheduler& scheduler, const RunningJobs& running_jobs, std::uint32_t rank, Bits& nodes);
  SuspendedCores(const SuspendedCores&) = delete;
  ~SuspendedCores();

 private:
  Scheduler& scheduler_;
  std::vector<Allocation> held_;
};

}  // namespace confc::scheduling
