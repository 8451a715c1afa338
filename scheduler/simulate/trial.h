#pragma once

#include <vector>

#include "scheduler/simulate/carry_forward.h"
#include "scheduler/simulate/fitting.h"

namespace confc::scheduling {

struct TrialTerms {
  SimulationOptions options;
  FittingTerms fitting;
  const live::Snapshot* snapshot = nullptr;  // to begin from
  Ranking ranking = Ranking::computed;
};

// A workload, fitted to one configuration and run through it.
struct Trial {
  SimulationOutcome outcome;
  Adjustments adjustments;
  std::vector<JobIndex> part_records;  // in the outcome, for each of Workload::parts; `no_index` for none
};

Trial run_trial(const Cluster& cluster, const Workload& workload, TrialTerms terms);

}  // namespace confc::scheduling
