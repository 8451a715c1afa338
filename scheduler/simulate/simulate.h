#pragma once

#include <cstddef>
#include <functional>

#include "compiler/model/cluster.h"
#include "scheduler/admission/limit.h"
#include "scheduler/queue/outcome.h"
#include "scheduler/queue/priority/factor.h"
#include "scheduler/workload/workload.h"

namespace confc::scheduling {

struct SimulationOptions {
  SimTime boot_time = 120;
  SimTime until = never;  // stop once everything at this time has happened
  // Called now and then with the number of jobs submitted so far, less those that wait in the queue.
  std::function<void(std::size_t)> progress;
  LimitKinds limits = all_limits();
  FactorKinds factors = all_priority_factors();
};

// Runs a workload through a cluster that begins idle. The same input always gives the same outcome, and
// several simulations may run at once.
SimulationOutcome simulate(const Cluster& cluster, const Workload& workload,
                           const SimulationOptions& options);

}  // namespace confc::scheduling
