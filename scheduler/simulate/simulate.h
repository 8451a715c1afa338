#pragma once

#include <cstddef>
#include <functional>

#include "compiler/model/cluster.h"
#include "scheduler/accounting/starting_state.h"
#include "scheduler/admission/limit.h"
#include "scheduler/queue/outcome.h"
#include "scheduler/queue/priority/factor.h"
#include "scheduler/workload/workload.h"

namespace confc::scheduling {

class QueueEngine;

struct SimulationOptions {
  SimTime boot_time = 120;
  SimTime prolog_time = 0;  // is added to each job
  SimTime epilog_time = 0;  // for which a job keeps its resources after its end
  SimTime until = never;    // stop once everything at this time has happened
  // Called now and then with the number of jobs submitted so far, less those that wait in the queue.
  std::function<void(std::size_t)> progress;
  LimitKinds limits = all_limits();
  FactorKinds factors = all_priority_factors();
  StartingState start{};
  // For a cluster that does not begin idle: the first is called before the workload's first job, which makes
  // the simulation begin at time 0, and the second after the last moment.
  std::function<void(QueueEngine&)> prepare{};
  std::function<void(const QueueEngine&)> inspect{};
};

// Runs a workload through a cluster that begins idle. The same input always gives the same outcome, and
// several simulations may run at once.
SimulationOutcome simulate(const Cluster& cluster, const Workload& workload,
                           const SimulationOptions& options);

}  // namespace confc::scheduling
