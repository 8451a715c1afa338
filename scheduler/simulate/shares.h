#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "scheduler/accounting/starting_state.h"
#include "scheduler/simulate/summary.h"

// Who waited, and who got the cluster.
namespace confc::scheduling {

// The jobs of one account, user or QOS.
struct OwnerSummary {
  std::string name;
  std::size_t jobs = 0;
  WaitFigures waits;
  double cpu_hours = 0;
  double gpu_hours = 0;
  std::optional<double> cpu_share;  // of what all jobs used; empty when that is nothing
  std::optional<double> gpu_share;
  std::optional<double> fair_share;  // of an account: the part of the cluster that its Fairshare stands for
};

// Each runs from the most CPU time to the least, and leaves out the jobs that have no such name.
struct Shares {
  std::vector<OwnerSummary> accounts;
  std::vector<OwnerSummary> users;
  std::vector<OwnerSummary> qos;
  std::vector<JobOwner> owners;  // those of the workload, with the account and QOS that they get by default
};

Shares shares_of(const Cluster& cluster, const StartingState& start, const Workload& workload,
                 const SimulationOutcome& outcome);

}  // namespace confc::scheduling
